import { emailSchema } from "@/lib/features/auth/members";
import { readConfig } from "@/lib/server/config";
import { createPasswordLink } from "@/lib/server/offline";

export async function runUserCommand(emailArgument: string, options: Record<string, unknown>): Promise<void> {
  const email = emailSchema.safeParse(emailArgument).data;
  if (!email) throw new Error(`"${emailArgument}" is not a valid email address.`);
  const config = readConfig(options);
  const { linkPath, roles } = await createPasswordLink(config, email, options);
  const link = (config.url ?? `http://127.0.0.1:${config.port}`) + linkPath;
  if (options.json) return console.log(JSON.stringify({ email, link }));
  const roleList = roles.map(({ role, project }) => `${role} of ${project || "all projects"}`).join(", ");
  console.log(`${email} is ${roleList}. One-time link to set the password, valid for three days:\n  ${link}`);
}
