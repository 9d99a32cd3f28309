/**
 * Tables are built for one engine at module load, so the engine is selected by an environment variable, which worker
 * threads inherit.
 */
export const POSTGRES_URL = process.env.RAGCAUSE_DATABASE_URL || undefined;
export const isPostgres = POSTGRES_URL !== undefined;
