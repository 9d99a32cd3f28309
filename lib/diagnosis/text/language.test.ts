import { expect, it } from "vitest";
import { isNonEnglish, detectLanguageCode } from "./language";

it.each([
  ["Wie lange werden gelöschte Dateien aufbewahrt?", "de"],
  ["Puis-je obtenir un remboursement pour mon abonnement ?", "fr"],
  ["How long are the files kept?", "en"],
  ["Jean-Luc Moreau, Giuseppe Verdi, Pablo Neruda", null],
  ["ok", null],
])("the language of %s is %s", (text, language) => {
  expect(detectLanguageCode(text)).toBe(language);
});

it.each([
  ["환불은 구매 후 삼십 일 이내에 가능합니다.", true],
  ["Pengembalian dana tidak tersedia untuk paket bulanan.", true],
  ["Lead architect: José de la Cruz, Universidad Autónoma", false],
  ["Run `de/la/el.sh` first, then restart every worker", false],
  [`Road safety\nEspañol\n中文\nрусский\n${"Wear a helmet at all times. ".repeat(12)}`, false],
])("%s is not English: %s", (text, expected) => {
  expect(isNonEnglish(text)).toBe(expected);
});
