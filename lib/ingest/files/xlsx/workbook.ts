import path from "node:path/posix";
import { parseXmlEntry, type Archive, type XmlHandlers } from "./archive";

export const WORKBOOK_PATH = "xl/workbook.xml";

export type NumberKind = "date" | "clock" | "percent" | "plain";

export interface Sheet {
  name: string;
  path: string;
  isHidden: boolean;
}

/** Everything but the cells. */
export interface Workbook {
  sheets: Sheet[];
  sharedStrings: string[];
  /** By style index. */
  numberKinds: NumberKind[];
  uses1904Dates: boolean;
}

/** Collects the text of one shared string or cell, without its formula and phonetic guide. */
export function createTextCollector(): Required<XmlHandlers> & { takeText(): string } {
  let text = "";
  let isInText = false;
  let isInPhoneticGuide = false;
  return {
    onOpen(name) {
      if (name === "rPh") isInPhoneticGuide = true;
      isInText = (name === "t" || name === "v") && !isInPhoneticGuide;
    },
    onClose(name) {
      if (name === "rPh") isInPhoneticGuide = false;
      isInText = false;
    },
    onText(part) {
      if (isInText) text += part;
    },
    takeText() {
      const result = text.replace(/_x([\dA-Fa-f]{4})_/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
      text = "";
      return result;
    },
  };
}

/** `formatCode` is undefined for the built-in formats of ECMA-376, section 18.8.30. */
function classifyFormat(id: number, formatCode: string | undefined): NumberKind {
  if (formatCode === undefined) {
    if (id === 9 || id === 10) return "percent";
    if (id >= 18 && id <= 21) return "clock";
    return (id >= 14 && id <= 22) || (id >= 27 && id <= 31) ? "date" : "plain";
  }
  const tokens = formatCode.replace(/"[^"]*"|\[[^\]]*\]|[\\_*]./g, "");
  if (/[dy]/i.test(tokens)) return "date";
  if (/h/i.test(tokens)) return "clock";
  return tokens.includes("%") ? "percent" : "plain";
}

async function readNumberKinds(archive: Archive, stylesPath: string): Promise<NumberKind[]> {
  const formatCodes = new Map<string | undefined, string>();
  const kinds: NumberKind[] = [];
  let isInCellStyles = false;
  await parseXmlEntry(archive, stylesPath, {
    onOpen(name, getAttributes, decode) {
      if (name === "cellXfs") isInCellStyles = true;
      const { numFmtId, formatCode = "" } = getAttributes();
      if (name === "numFmt") formatCodes.set(numFmtId, decode(formatCode));
      if (name === "xf" && isInCellStyles) kinds.push(classifyFormat(Number(numFmtId), formatCodes.get(numFmtId)));
    },
  });
  return kinds;
}

async function readSharedStrings(archive: Archive, stringsPath: string): Promise<string[]> {
  const strings: string[] = [];
  const collector = createTextCollector();
  await parseXmlEntry(archive, stringsPath, {
    ...collector,
    onClose(name) {
      collector.onClose(name);
      if (name === "si") strings.push(collector.takeText());
    },
  });
  return strings;
}

export async function readWorkbook(archive: Archive): Promise<Workbook> {
  const pathsById = new Map<string | undefined, string>();
  const pathsByType = new Map<string, string>();
  await parseXmlEntry(archive, "xl/_rels/workbook.xml.rels", {
    onOpen(_, getAttributes) {
      const { Id, Type = "", Target = "" } = getAttributes();
      const target = path.resolve("/xl", Target).slice(1);
      pathsByType.set(path.basename(Type), target);
      if (Type.endsWith("/worksheet")) pathsById.set(Id, target);
    },
  });
  const sheets: Sheet[] = [];
  let uses1904Dates = false;
  await parseXmlEntry(archive, WORKBOOK_PATH, {
    onOpen(name, getAttributes, decode) {
      const attributes = getAttributes();
      if (name === "workbookPr") uses1904Dates ||= /^(?:1|true)$/.test(attributes.date1904 ?? "");
      const sheetPath =
        name === "sheet" && pathsById.get(Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1]);
      if (sheetPath)
        sheets.push({
          name: decode(attributes.name ?? ""),
          path: sheetPath,
          isHidden: /hidden/i.test(attributes.state ?? ""),
        });
    },
  });
  const [stringsPath = "", stylesPath = ""] = [pathsByType.get("sharedStrings"), pathsByType.get("styles")];
  return {
    sheets,
    sharedStrings: archive.entries.has(stringsPath) ? await readSharedStrings(archive, stringsPath) : [],
    numberKinds: archive.entries.has(stylesPath) ? await readNumberKinds(archive, stylesPath) : [],
    uses1904Dates,
  };
}
