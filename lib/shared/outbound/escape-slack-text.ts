/** Escapes `text` for the `text` field of Slack-compatible webhooks, so that no mention, link or markup is rendered. */
export function escapeSlackText(text: string): string {
  return (
    text
      .replaceAll("&", "&amp;")
      .replaceAll("<", "&lt;")
      .replaceAll(">", "&gt;")
      // Slack has no escape sequence for these characters, so zero-width spaces are inserted around them.
      .replace(/[@*_~`\]]|:(?=\/\/)|\.(?=\p{L})/gu, "\u200B$&\u200B")
  );
}
