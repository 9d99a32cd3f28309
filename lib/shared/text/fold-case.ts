const isOneCharacter = (text: string): boolean => /^.$/su.test(text);

/** Maps both cases of a letter, and a final sigma, to one character. A letter such as İ, whose other case has two, is kept. */
function foldCharacter(character: string): string {
  return [character.toUpperCase().toLowerCase(), character.toLowerCase()].find(isOneCharacter) ?? character;
}

/** Returns the form in which a search compares texts. */
export function foldCase(text: string): string {
  return text.replace(/\p{CWCM}/gu, foldCharacter);
}

/** Lists the other characters that `foldCase` maps to the folded form of `character`. */
export function listCaseVariants(character: string): string[] {
  const folded = foldCharacter(character);
  const candidates = new Set([character, folded.toUpperCase(), "ς"]);
  return [...candidates].filter(
    (candidate) => candidate !== folded && foldCase(candidate) === folded && isOneCharacter(candidate),
  );
}
