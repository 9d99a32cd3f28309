import * as z from "zod";
import { createKey, keySchema, listKeys, revokeKey } from "@/lib/features/auth/keys";
import { listAudit } from "@/lib/features/auth/list-audit";
import { emailSchema, renewInvitation, listMembers, roleSchema, setRole } from "@/lib/features/auth/members";
import { finishOidcSignIn, signIn, signInSchema, signOut, startOidcSignIn } from "@/lib/features/auth/sign-in";
import { createListSchema, defineEndpoint, type Endpoint } from "../endpoint";

export const accessEndpoints: Endpoint[] = [
  defineEndpoint({
    method: "POST",
    path: "/auth/sign-in",
    summary: "Sign in with a password",
    open: true,
    body: signInSchema,
    response: z.object({ email: z.string() }),
    run: ({ body }) => signIn(body),
  }),
  defineEndpoint({
    method: "POST",
    path: "/auth/sign-out",
    summary: "End this session",
    open: true,
    response: z.object({}),
    run: ({ request }) => signOut(request),
  }),
  defineEndpoint({
    method: "GET",
    path: "/auth/company",
    summary: "Go to the OpenID Connect provider",
    open: true,
    query: z.object({ next: z.string().optional() }),
    otherStatuses: { 302: "On to the provider" },
    run: ({ query }) => startOidcSignIn(query.next),
  }),
  defineEndpoint({
    method: "GET",
    path: "/auth/callback/oidc",
    summary: "Come back from the OpenID Connect provider",
    open: true,
    // Each provider adds parameters of its own.
    query: z.looseObject({}),
    otherStatuses: { 302: "On to the dashboard, or back to the sign-in page" },
    run: ({ request }) => finishOidcSignIn(request),
  }),
  defineEndpoint({
    method: "GET",
    path: "/people",
    summary: "List people and their roles",
    response: createListSchema(roleSchema.extend({ email: z.string(), role: roleSchema.shape.role.unwrap() })),
    run: async () => ({ items: await listMembers() }),
  }),
  defineEndpoint({
    method: "PUT",
    path: "/people",
    summary: "Set a user's role, or remove it with null",
    body: roleSchema,
    response: z.object({ link: z.string().nullable() }),
    run: ({ body }) => setRole(body),
  }),
  defineEndpoint({
    method: "POST",
    path: "/people/link",
    summary: "Create a one-time link for setting a user's password",
    body: z.object({ email: emailSchema }),
    response: z.object({ link: z.string() }),
    run: ({ body }) => renewInvitation(body.email),
  }),
  defineEndpoint({
    method: "GET",
    path: "/keys",
    summary: "List API keys",
    response: createListSchema(keySchema.extend({ id: z.string(), createdAt: z.number() }).meta({ id: "KeyView" })),
    run: async () => ({ items: await listKeys() }),
  }),
  defineEndpoint({
    method: "POST",
    path: "/keys",
    summary: "Create an API key. Only this response has its secret",
    body: keySchema,
    response: z.object({ id: z.string(), key: z.string() }),
    run: ({ body }) => createKey(body),
  }),
  defineEndpoint({
    method: "DELETE",
    path: "/keys/:id",
    summary: "Revoke an API key",
    response: z.object({}),
    run: ({ id }) => revokeKey(id),
  }),
  defineEndpoint({
    method: "GET",
    path: "/audit",
    summary: "List access changes and deletions, newest first",
    query: z.object({ before: z.coerce.number().int().optional() }),
    response: createListSchema(
      z.object({ at: z.number(), actor: z.string().nullable(), action: z.string(), project: z.string() }),
    ),
    run: async ({ query }) => ({ items: await listAudit(query.before) }),
  }),
];
