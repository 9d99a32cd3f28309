import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { Logo } from "@/components/shell/logo";
import type { SearchParamsProps } from "@/components/shell/workspace";
import { sanitizeRedirectPath, getSignInOptions } from "@/lib/features/auth/sign-in";
import { buildHref } from "@/lib/shared/text/build-href";
import { getQueryValues } from "@/lib/pipeline/views/filter";
import { SignInForm } from "./sign-in-form";

export const metadata: Metadata = { title: "Sign in" };

function describeOidcError(error: string): string {
  if (error === "signup_disabled") return "No user with that email has a role here. Ask an admin to add you.";
  if (error === "account_not_linked")
    return "The identity provider did not confirm that your email is verified. Tell an admin, or use a password.";
  return error === "provider_unreachable"
    ? "The identity provider did not respond."
    : "Single sign-on failed. Try again.";
}

export default async function SignInPage({ searchParams }: SearchParamsProps): Promise<ReactNode> {
  const { token, next, error } = getQueryValues(await searchParams);
  const { company: hasOidc, invitation } = await getSignInOptions(token);
  const title = !invitation
    ? "Sign in to ragcause"
    : invitation.email
      ? "Choose your password"
      : "Create the first admin";
  return (
    <main className="grid min-h-dvh place-items-center bg-canvas p-4">
      <div className="card w-full max-w-sm space-y-4 p-6">
        <Logo size={28} />
        <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
        {token && !invitation && (
          <Notice>This link was used already, or has expired. Ask an admin for a new one.</Notice>
        )}
        {error && <Notice>{describeOidcError(error)}</Notice>}
        {hasOidc && invitation?.email !== null && (
          <a href={buildHref("/api/v1/auth/company", { next })} className="button h-8 w-full">
            Sign in with SSO
          </a>
        )}
        <SignInForm
          token={invitation && token}
          email={invitation?.email ?? undefined}
          next={sanitizeRedirectPath(next)}
        />
        {!invitation && (
          <p className="text-xs text-muted">
            No password? Ask an admin for a link. On the server,{" "}
            <code className="whitespace-nowrap">ragcause user EMAIL --reset</code> prints one.
          </p>
        )}
      </div>
    </main>
  );
}
