/** Replaces each field path in an API error `message` with the form's label for it. Items are numbered from 1. */
export function applyFieldLabels(message: string, labels: Record<string, string>): string {
  return message.replace(/`(\w+)(?:\[(\d+)\])?[^`\s]*`/g, (path, key: string, index?: string) =>
    Object.hasOwn(labels, key) ? `“${labels[key]}”${index ? `, item ${Number(index) + 1}` : ""}` : path,
  );
}
