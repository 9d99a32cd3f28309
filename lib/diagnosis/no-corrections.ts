// Separate from the schema, so that the browser does not load zod.
export const NO_CORRECTIONS = { claims: [], passage: null, passageId: null, route: null, answer: null };
