const toWordSet = (wordList: string): Set<string> => new Set(wordList.split(/\s+/));

/** Stop words by language. They carry no topic, and identify the language. */
export const COMMON_WORDS = {
  English:
    toWordSet(`a about actually advance after again all also am an and another any anyone anything anyway are as at be
    because been before but by can cannot could d did do does doesn don each either else even ever find for from get gets
    getting give go going got had happen happens has have hello help here hey hi how i if in into is isn it its just know
    let like ll long m make many may me more morning much must my need no not now of ok on one only or other our out
    please possible question quick quickly really s should so some someone something sorry still t take takes tell than
    thank thanks that the their them then there these they this those to too up urgent us use ve want was way we were what
    when where whether which who why will with without won wondering work works would yet you your fernvault`),
  German:
    toWordSet(`aber als am an antworten auf aus bis bitte danke das dem den der deutsch die ein eine einem einen es
    finde für guten habe haben hallo ich ihr ihre im in ist kann können lange mein meine meinem meinen meiner mit möchte
    muss nach nicht noch oder passiert sie sind tag tun um und unter viele von was wenn wie wir wo zu zum`),
  Spanish:
    toWordSet(`al buenas como cómo con cuando cuánto cuántos de debe del donde dónde el en encuentro es español favor
    gracias hago has he hola la las lo los me mi mis no para pasa pero por puedes puedo que qué quiero responde se si su
    tiempo tu tus un una y ya`),
  French:
    toWordSet(`ai au avec bonjour ce combien comment d dans de des deviennent doit du en est et faire français il j je
    l la le les ma merci mes mon ne où par pas plaît pour pouvez puis qu que répondez s si sont sur temps trouver un une
    veux vos votre vous`),
};

export type HelpCentreLanguage = keyof typeof COMMON_WORDS;
export const LANGUAGES = Object.keys(COMMON_WORDS) as HelpCentreLanguage[];

export function splitIntoWords(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Returns the language with the most stop words in `text`, or English if there are none. */
export function detectLanguage(text: string): HelpCentreLanguage {
  const textWords = splitIntoWords(text);
  const countCommonWords = (language: HelpCentreLanguage): number =>
    textWords.filter((word) => COMMON_WORDS[language].has(word)).length;
  return LANGUAGES.reduce((best, language) => (countCommonWords(language) > countCommonWords(best) ? language : best));
}
