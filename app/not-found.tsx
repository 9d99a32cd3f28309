import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";

export default function NotFound(): ReactNode {
  return (
    <main className="grid min-h-dvh place-items-center">
      <EmptyState
        icon={Compass}
        heading="h1"
        title="Page not found"
        actions={
          <Link href="/inbox" className="button">
            Go to the inbox
          </Link>
        }
      >
        It may have been deleted, or belong to a project that you have no role in.
      </EmptyState>
    </main>
  );
}
