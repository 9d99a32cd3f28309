import { CREDENTIAL_TAG } from "@/lib/shared/text/mask-tags";
import { maskVendorTokens, VENDOR_TOKEN_HINT } from "./vendor-tokens";

// secretlint has the formats of vendors' tokens. These rules add what it lacks: credentials that only their name or
// position identifies, truncated keys, and the keys of model and search providers.

const PASSWORD_NAME = String.raw`(?:password|passwd|passphrase|pwd)`;
const CREDENTIAL_NAME = String.raw`(?:api[-_ ]?key|(?:secret|private|access|account|subscription|functions)[-_]?key|secret|password|passwd|(?:access|refresh|auth|id|api|session|security|bearer|bot|sas)[-_]?token|cookie|authorization)`;

/** Matches a key whose whole value is a credential. Counts and prose under such a key are not masked. */
const SECRET_KEY = new RegExp(`${CREDENTIAL_NAME}$`, "i");
const HEADER_KEY = /(?:cookie|authorization)$/i;

/** Not a link, and not a length such as "12-character". */
const NOT_HELP_TEXT = String.raw`(?!https?:|[a-z\d.-]{1,100}\.[a-z]{2,6}/|/[a-z]{2,20}/|\d{1,3}-[a-z]{3,12}(?![\w-]))`;
/** A digit is required, so that a placeholder such as YOUR_API_KEY is not masked. */
const RANDOM_TOKEN = String.raw`${NOT_HELP_TEXT}(?=[\w.~+/=-]{0,200}\d)[\w.~+/=-]{12,}(?<!\.)`;
/** The key `token` can also hold a model's output token, so its value must look random. */
const RANDOM_VALUE = new RegExp(`^${RANDOM_TOKEN}$`);
const TOKEN_KEY = /token$/i;

/** A token may follow an escaped line break. */
const TOKEN_START = String.raw`(?<=^|[^\w-]|\\[nt])`;
const TOKEN_FORMATS = [
  String.raw`${TOKEN_START}(?:sk|xox[abprs]|gh[pousr]|github_pat|glpat|gsk|hf|lsv2|pcsk|rgc)[-_](?=[\w-]{0,200}\d)[\w-]{20,}`,
  // These prefixes also begin URL slugs and variable names, which have no long alphanumeric run.
  String.raw`${TOKEN_START}(?:npm|xai|tvly|pplx|nvapi|jina|csk|fw|r8)[-_](?=[\w-]{0,40}[A-Za-z\d]{16})[\w-]{20,}`,
  String.raw`(?<=\b|\\[nt])(?:A[KS]IA[A-Z\d]{16}|AIza[\w-]{35}|SG\.[\w-]{22}\.[\w-]{43})\b`,
  String.raw`(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}`,
  String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s\\+/=]+(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?`,
  String.raw`(?<=Bearer )${RANDOM_TOKEN}`,
  String.raw`(?<=://[^\s/:@]{0,100}:)[^\s/@"']{1,200}(?=@)`,
];
const TOKEN_FORMAT_PATTERN = new RegExp(TOKEN_FORMATS.join("|"), "g");

const QUOTE = String.raw`[\\"']{0,4}`;
const PARAMETER_START = String.raw`(?:[?&]|&amp;|\\u0026)`;
const PARAMETER_CHARACTER = String.raw`[\w.~+/=%:-]`;
/** `<password>`, `${PASSWORD}`, `%s`, `****` and `YOUR_PASSWORD`. */
const NOT_PLACEHOLDER = String.raw`(?![<{[(‹]|[$%][{(]|\$\w+(?![^\s;"'])|%s|\*{3}|your|(?-i:[A-Z]+_[A-Z_]+)\b)`;
/** Each is the text that identifies a credential, and then the credential. */
const NAMED_VALUES: [name: string, value: string][] = [
  [
    String.raw`${PARAMETER_START}(?:sig|[\w-]{0,20}(?:signature|credential|token|api[-_]?key|secret))=`,
    String.raw`${NOT_PLACEHOLDER}${PARAMETER_CHARACTER}{6,}(?<![.:])`,
  ],
  // These names also hold file names and coupon codes.
  [
    String.raw`${PARAMETER_START}(?:key|code|auth)=`,
    String.raw`(?=[\w-]{0,100}\d)(?=[\w-]{0,40}[a-z\d]{16})[\w%=-]{24,}`,
  ],
  [
    String.raw`://(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks|[\w-]{1,63}\.webhook\.office\.com/webhookb2)/`,
    String.raw`[\w/@-]{20,}`,
  ],
  // A password need not look random: quoted, in a connection string or a query, or else with a digit or a symbol.
  [
    String.raw`${PASSWORD_NAME}${QUOTE} ?[:=] ?\\{0,3}["']`,
    String.raw`${NOT_PLACEHOLDER}[^\s"'\\]{1,200}(?=\\{0,3}["'])`,
  ],
  [String.raw`[?&]${PASSWORD_NAME}=`, String.raw`${NOT_PLACEHOLDER}[^\s&"'\\]{1,200}`],
  [String.raw`; ?${PASSWORD_NAME}=`, String.raw`${NOT_PLACEHOLDER}[^\s;"'\\]{1,200}`],
  [
    String.raw`(?:pass(?:word|wd|phrase) ?[:=] ?|pwd=(?!/))`,
    String.raw`${NOT_PLACEHOLDER}${NOT_HELP_TEXT}(?![\w.]{1,100}[([]|\d{1,2}[-–+]|[*_]{2})(?=[^\s;"'\\]{0,200}(?:[\d@#$%^&]|![^\s]))[^\s;"'\\]{6,200}(?<![.,)])`,
  ],
  [String.raw`(?:${CREDENTIAL_NAME}|token)${QUOTE} ?[:=] ?${QUOTE}(?:(?:basic|token) )?`, RANDOM_TOKEN],
  [String.raw`authorization${QUOTE}: ?${QUOTE}basic `, String.raw`[\w+/=]{8,}`],
];
const NAMED_VALUE_PATTERN = new RegExp(NAMED_VALUES.map(([name, value]) => `(${name})${value}`).join("|"), "gi");
/** Only the group of the matching alternative is non-empty. */
const NAMED_REPLACEMENT = NAMED_VALUES.map((_, index) => `$${index + 1}`).join("") + CREDENTIAL_TAG;

const RULE_HINT =
  // oxlint-disable-next-line no-control-regex
  /[\x12"'=:\\](?<=(?:[kK]ey|KEY|ecret|ECRET|assword|ASSWORD|wd|WD|phrase|PHRASE|oken|OKEN|ookie|OOKIE|ization|IZATION) ?.|(?:sig|ignature|redential|code|auth)=)|:[\\/]{2,8}(?:[^\s/]{1,300}@|hooks\.|discord|[\w-]{1,63}\.webhook\.)|[-_](?<=(?:sk|xox.|gh.|pat|hf|lsv2|rgc|npm|xai|tvly|pplx|nvapi|jina|fw|r8).)[\w-]{20}|A(?:[KS]IA|Iza|TE KEY)|Bearer |J(?<=eyJ)/;

/**
 * A pre-filter that matches wherever a rule could, in text or in protobuf decoded as Latin-1, where 0x12 ends a key. It
 * scans every received byte, so it uses lookbehinds from rare characters, which is three times as fast as matching
 * words.
 */
export const CREDENTIAL_HINT = new RegExp(`${RULE_HINT.source}|${VENDOR_TOKEN_HINT.source}`);

function isCredentialField(key: string, text: string): boolean {
  if (!SECRET_KEY.test(key)) return TOKEN_KEY.test(key) && RANDOM_VALUE.test(text);
  return HEADER_KEY.test(key) ? /[=\d]|^b\w+ \S+$/i.test(text) : /^\S+$/.test(text);
}

/** `key` is the name of the attribute or field that contains `text`, if any. */
export function maskCredentials(text: string, key = ""): string {
  if (isCredentialField(key, text)) return CREDENTIAL_TAG;
  if (!CREDENTIAL_HINT.test(text)) return text;
  return maskVendorTokens(
    text.replace(TOKEN_FORMAT_PATTERN, CREDENTIAL_TAG).replace(NAMED_VALUE_PATTERN, NAMED_REPLACEMENT),
    CREDENTIAL_TAG,
  );
}
