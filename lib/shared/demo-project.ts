export const DEMO_PROJECT = "demo";
/** Distinguishes the demo's traces from those that a team sends to a project of the same name. */
export const DEMO_TRACE_PREFIX = "de30de30";
