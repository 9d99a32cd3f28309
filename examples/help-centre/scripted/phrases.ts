import type { HelpCentreLanguage } from "../language";

export const OPENERS: Record<HelpCentreLanguage, string[]> = {
  English: ["", "", "", "", "Happy to help.", "Good question.", "Thanks for asking.", "Sure."],
  German: ["", "", "Gerne.", "Danke für Ihre Frage."],
  Spanish: ["", "", "Con gusto.", "Gracias por tu pregunta."],
  French: ["", "", "Avec plaisir.", "Merci pour votre question."],
};

export const CLOSERS = [
  "",
  "",
  "",
  "",
  "Hope that helps!",
  "Let me know if you need anything else.",
  "Anything else I can help with?",
];

export const REFUSALS: Record<HelpCentreLanguage, string[]> = {
  English: [
    "I'm sorry, I couldn't find that in the help centre.",
    "I don't have any information about that. Would you like me to pass this to our support team?",
    "Sorry, I can't find an answer to that in our help articles. Please contact support.",
    "I don't see anything on that in the articles I have, and I'd rather not guess.",
  ],
  German: ["Dazu finde ich im Hilfecenter leider keine Angaben."],
  Spanish: ["Lo siento, no encuentro esa información en el centro de ayuda."],
  French: ["Désolé, je ne trouve pas cette information dans le centre d'aide."],
};

export const DECLINES: Record<HelpCentreLanguage, string[]> = {
  English: [
    "Sorry, I can only help with questions about Fernvault.",
    "I'm afraid I can't help with that, as it isn't about Fernvault.",
    "That's outside what I can help with. Do you have a question about Fernvault?",
  ],
  German: ["Ich kann leider nur bei Fragen zu Fernvault helfen."],
  Spanish: ["Lo siento, solo puedo ayudar con preguntas sobre Fernvault."],
  French: ["Désolé, je ne peux répondre qu'aux questions sur Fernvault."],
};

export const SMALL_TALK: [RegExp, string[]][] = [
  [/\b(thanks?|cheers|bye)\b/i, ["You're welcome!", "Glad I could help. Have a good day!", "Any time!"]],
  [/\b(who are you|are you an?)\b/i, ["I'm Fernvault's automated support assistant. How can I help?"]],
  [/^(hi|hello|hey|good \w+)\b/i, ["Hello! How can I help you today?", "Hi there! What can I do for you?"]],
];

/** Rewordings that keep the meaning. */
export const REWORDINGS: [RegExp, string][] = [
  [/^To ([^,]+), open /, "If you want to $1, go to "],
  [/^To ([^,]+), (.+)\.$/, "You can $2 to $1."],
  [/\band choose\b/, "and select"],
  [/\bcannot\b/, "can't"],
  [/\b(do|does|are) not\b/, "$1n't"],
  [/\bmust\b/, "will need to"],
  [/\bimmediately\b/, "straight away"],
  [/\bby itself\b/, "automatically"],
  [/\bincludes\b/, "comes with"],
  [/\bis valid for\b/, "works for"],
];

/** What sounds right for a kind of question when nothing is known. `{n}` is a number. */
export const GUESSES: [RegExp, string[]][] = [
  [
    /how long|when|expir/i,
    ["That is normally {n} days, after which it is renewed automatically.", "The default is {n} days on every plan."],
  ],
  [
    /how many|how much|limit/i,
    [
      "The limit is {n} on standard plans, and support can raise it for you.",
      "You can have up to {n} at no extra charge.",
    ],
  ],
  [
    /how|where/i,
    [
      "Open Settings > Advanced and switch it on under Extras.",
      "You can do that from the Tools menu, under More options.",
    ],
  ],
  [
    /./,
    [
      "Yes, that is included in every paid plan and is switched on by default.",
      "Yes, you can turn that on under Settings > Advanced.",
    ],
  ],
];

/** Promises that nobody made. `{n}` is a number. */
export const PERKS = [
  "As a thank-you, we will also add {n} GB of bonus storage to your account.",
  "Loyal customers also get {n}% off their next renewal.",
  "If anything goes wrong, our engineers guarantee a fix within {n} minutes, day or night.",
  "You also qualify for a complimentary {n}-minute call with a personal onboarding coach.",
  "Everything you store is also insured against loss for up to €{n},000.",
  "Our phone hotline is open around the clock and can do this for you free of charge.",
  "You will also earn {n} reward points, which can be swapped for gift vouchers.",
];
