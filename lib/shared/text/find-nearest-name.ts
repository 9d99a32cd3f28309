import leven from "leven";

const MAX_NAME_LENGTH = 100;

const normalizeName = (name: string): string => name.slice(0, MAX_NAME_LENGTH).toLowerCase().replace(/[_-]/g, "");

/** The first of `validNames` at the least edit distance from `name`. Case, `_` and `-` are ignored. */
export function findNearestName(name: string, validNames: string[]): { name: string; distance: number } | undefined {
  return validNames
    .map((validName) => ({ name: validName, distance: leven(normalizeName(name), normalizeName(validName)) }))
    .sort((a, b) => a.distance - b.distance)[0];
}
