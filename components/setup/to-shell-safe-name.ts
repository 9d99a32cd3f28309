/**
 * Returns `name` if it is safe to paste into a shell command, otherwise undefined. A project name from a URL is
 * untrusted.
 */
export function toShellSafeName(name: string | undefined): string | undefined {
  return name && /^\w[\w.-]*$/.test(name) ? name : undefined;
}
