"use client";

import type { ReactNode } from "react";
import { useRequest } from "@/components/api/use-request";

export function SignInForm({ token, email, next }: { token?: string; email?: string; next: string }): ReactNode {
  const { send, pending, error } = useRequest();
  return (
    <form
      // POST keeps the password out of the URL if the form is submitted before hydration.
      method="post"
      className="space-y-3"
      onSubmit={(event) => {
        event.preventDefault();
        const fields = Object.fromEntries(new FormData(event.currentTarget));
        send("POST", "/api/v1/auth/sign-in", { ...fields, token }, () => location.assign(next));
      }}
    >
      <label className="block space-y-1">
        <span className="caption">Email</span>
        <input
          name="email"
          type="email"
          required
          autoComplete="username"
          defaultValue={email}
          readOnly={Boolean(email)}
          className="field block h-8 w-full"
        />
      </label>
      <label className="block space-y-1">
        <span className="caption">{token ? "Password (at least 10 characters)" : "Password"}</span>
        <input
          name="password"
          type="password"
          required
          autoComplete={token ? "new-password" : "current-password"}
          className="field block h-8 w-full"
        />
      </label>
      {error && (
        <p role="alert" className="text-bad">
          {error}
        </p>
      )}
      <button className="button button-primary h-8 w-full" disabled={pending}>
        {token ? "Save and sign in" : "Sign in"}
      </button>
    </form>
  );
}
