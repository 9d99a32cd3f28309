import * as z from "zod";
import { GITHUB_SETTING, TICKET_WEBHOOK_SETTING } from "@/lib/features/fixes/tickets/settings";
import { getTicket, sendTicket, targetSchema } from "@/lib/features/fixes/tickets/tickets";
import { sentSchema, ticketViewSchema } from "@/lib/features/fixes/responses";
import { defineEndpoint, projectQuerySchema, type Endpoint } from "../endpoint";
import { createSettingEndpoints } from "./settings";

const getRequestOrigin = ({ url }: Request): string => new URL(url).origin;

export const ticketEndpoints: Endpoint[] = [
  defineEndpoint({
    method: "GET",
    path: "/fixes/:id/ticket",
    summary: "Get a group's ticket as Markdown, and where it has been sent",
    query: projectQuerySchema,
    response: ticketViewSchema,
    run: ({ id, query, request }) => getTicket({ ...query, fix: id }, getRequestOrigin(request)),
  }),
  defineEndpoint({
    method: "POST",
    path: "/fixes/:id/ticket",
    summary: "Send a group's ticket to GitHub or a webhook, once",
    query: projectQuerySchema,
    body: targetSchema,
    response: sentSchema.extend({ created: z.boolean() }),
    run: ({ id, query, body, request }) => sendTicket({ ...query, fix: id }, body.target, getRequestOrigin(request)),
  }),
  defineEndpoint({
    method: "GET",
    path: "/answers/:id/ticket",
    summary: "Get the ticket of an answer, which is its group's if it is in one",
    response: ticketViewSchema,
    run: ({ id, request }) => getTicket({ answer: id }, getRequestOrigin(request)),
  }),
  defineEndpoint({
    method: "POST",
    path: "/answers/:id/ticket",
    summary: "Send the ticket of an answer to GitHub or a webhook, once",
    body: targetSchema,
    response: sentSchema.extend({ created: z.boolean() }),
    run: ({ id, body, request }) => sendTicket({ answer: id }, body.target, getRequestOrigin(request)),
  }),
  ...createSettingEndpoints(GITHUB_SETTING),
  ...createSettingEndpoints(TICKET_WEBHOOK_SETTING),
];
