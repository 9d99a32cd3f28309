import { Parser } from "saxen";
import { fromBufferPromise, openPromise, type Entry } from "yauzl";

export interface XmlHandlers {
  /** `name` has no namespace prefix. Attribute values are not entity-decoded until `decode` is called. */
  onOpen?(name: string, getAttributes: () => Record<string, string>, decode: (text: string) => string): void;
  onClose?(name: string): void;
  onText?(text: string): void;
}

/** A ZIP archive whose entries are streamed. */
export interface Archive {
  entries: Map<string, Entry>;
  readText(path: string): AsyncGenerator<string>;
  close(): void;
}

export async function openArchive(content: string | Buffer): Promise<Archive> {
  const options = { autoClose: false };
  const zip = await (typeof content === "string" ? openPromise(content, options) : fromBufferPromise(content, options));
  const entries = new Map<string, Entry>();
  try {
    for await (const entry of zip.eachEntry()) entries.set(entry.fileName, entry);
  } catch (error) {
    zip.close();
    throw error;
  }
  return {
    entries,
    async *readText(path) {
      const entry = entries.get(path);
      if (!entry) throw new Error(`${path} is missing from the archive`);
      yield* (await zip.openReadStreamPromise(entry)).setEncoding("utf8");
    },
    close: () => zip.close(),
  };
}

const stripPrefix = (name: string): string => name.slice(name.indexOf(":") + 1);

export function createXmlParser(handlers: XmlHandlers): Parser {
  const parser = new Parser();
  parser.on("openTag", (name, getAttributes, decode) => handlers.onOpen?.(stripPrefix(name), getAttributes, decode));
  parser.on("closeTag", (name) => handlers.onClose?.(stripPrefix(name)));
  parser.on("text", (text, decode) => handlers.onText?.(decode(text)));
  parser.on("cdata", (text) => handlers.onText?.(text));
  return parser;
}

export async function parseXmlEntry(archive: Archive, path: string, handlers: XmlHandlers): Promise<void> {
  const parser = createXmlParser(handlers);
  for await (const text of archive.readText(path)) parser.write(text);
  parser.end();
}
