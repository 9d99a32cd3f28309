import { authorizeAction } from "@/lib/features/auth/authorize";
import { DEMO_PROJECT } from "@/lib/shared/demo-project";

/** Deletes the demo permanently: a later `serve --demo` does not load it again. */
export async function deleteDemo(): Promise<void> {
  const { demoLoaded, writer, actor } = await authorizeAction("admin", DEMO_PROJECT);
  await demoLoaded;
  await writer.eraseDemo();
  await writer.insertAuditEntry(actor, DEMO_PROJECT, "Deleted the demo");
}
