import { boolean, index, table, text, timestamp, uniqueIndex } from "../columns";

// The tables that Better Auth expects. A user's id is their email.

const commonColumns = { id: text().primaryKey(), createdAt: timestamp().notNull(), updatedAt: timestamp().notNull() };

export const users = table("users", {
  ...commonColumns,
  name: text().notNull(),
  email: text().notNull(),
  emailVerified: boolean().notNull(),
  image: text(),
});

export const sessions = table(
  "sessions",
  {
    ...commonColumns,
    userId: text().notNull(),
    token: text().notNull(),
    expiresAt: timestamp().notNull(),
    ipAddress: text(),
    userAgent: text(),
  },
  (t) => [uniqueIndex("sessions_token").on(t.token)],
);

export const accounts = table(
  "accounts",
  {
    ...commonColumns,
    userId: text().notNull(),
    providerId: text().notNull(),
    accountId: text().notNull(),
    password: text(),
    scope: text(),
    accessToken: text(),
    refreshToken: text(),
    idToken: text(),
    accessTokenExpiresAt: timestamp(),
    refreshTokenExpiresAt: timestamp(),
  },
  (t) => [index("accounts_user").on(t.userId)],
);

export const verifications = table("verifications", {
  ...commonColumns,
  identifier: text().notNull(),
  value: text().notNull(),
  expiresAt: timestamp().notNull(),
});
