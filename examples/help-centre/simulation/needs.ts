import type { HelpCentreLanguage } from "../language";

/** Something that a customer wants to know. Only the simulated customers read this; the pipeline never does. */
export interface InformationNeed {
  /** Its frequency, relative to the other needs. */
  weight: number;
  /** English if undefined. */
  language?: HelpCentreLanguage;
  /** A pattern that a helpful answer matches. Undefined if the customer expects no facts. */
  fact?: RegExp;
  questions: string[];
  followUp?: { question: string; fact: RegExp };
}

export const INFORMATION_NEEDS: InformationNeed[] = [
  {
    weight: 3,
    fact: /€9/,
    questions: [
      "How much does the Plus plan cost?",
      "What's the price of Plus per month?",
      "plus plan pricing",
      "What does Plus cost and how much storage do I get?",
    ],
    followUp: { question: "And the Team plan?", fact: /€15/ },
  },
  {
    weight: 9,
    fact: /14 days/,
    questions: [
      "How long do I have to get a refund on an annual subscription?",
      "Can I get my money back? I bought the annual plan",
      "Within how many days can I get a full refund?",
      "My yearly subscription renewed by mistake, can I get a refund?",
      "refund window for annual subscription",
      "Can I still get a full refund 20 days after renewing?",
      "What is the refund policy for annual subscriptions?",
    ],
    followUp: { question: "And when does the money reach my card?", fact: /5 to 10/ },
  },
  {
    weight: 2,
    fact: /Cancel plan/,
    questions: [
      "How do I cancel my subscription?",
      "I want to cancel my plan",
      "Where do I go to cancel?",
      "cancel subscription",
    ],
    followUp: { question: "And are my files kept?", fact: /files are kept/ },
  },
  {
    weight: 2,
    fact: /PDF/,
    questions: [
      "Where can I download my invoices?",
      "I need a receipt as a PDF",
      "How do I get last month's invoice?",
      "download invoice",
    ],
    followUp: { question: "And can it show our VAT number?", fact: /Billing details/ },
  },
  {
    weight: 2,
    fact: /PayPal/,
    questions: [
      "Can I pay with PayPal?",
      "Which payment methods do you accept?",
      "Do you take American Express for payment?",
      "Is it possible to pay by direct debit?",
    ],
    followUp: { question: "What about bank transfer?", fact: /20 members/ },
  },
  {
    weight: 1,
    fact: /3 days/,
    questions: [
      "My payment failed, what happens now?",
      "My card was declined, will you try again?",
      "When do you retry a failed payment?",
    ],
  },
  {
    weight: 1,
    fact: /40%/,
    questions: [
      "Is there a student discount?",
      "Do teachers get a discount on Plus?",
      "discount for university students?",
    ],
    followUp: { question: "What about charities?", fact: /30%/ },
  },
  {
    weight: 2,
    fact: /21 days/,
    questions: [
      "How long is the free trial?",
      "How many days does the trial last?",
      "Is there a free trial of the Team plan?",
    ],
    followUp: { question: "And do I need a card?", fact: /need a card/ },
  },
  {
    weight: 1,
    fact: /next renewal/,
    questions: [
      "When does a downgrade take effect?",
      "If I downgrade my plan, is it immediate?",
      "How does downgrading work?",
    ],
  },
  {
    weight: 2,
    fact: /Forgot password/,
    questions: [
      "I forgot my password",
      "How do I reset my password?",
      "can't log in, forgot password",
      "Where do I get a password reset email?",
    ],
    followUp: { question: "And how long is the code valid?", fact: /30 minutes/ },
  },
  {
    weight: 2,
    fact: /QR code/,
    questions: [
      "How do I enable 2FA?",
      "Where do I turn on two-factor authentication?",
      "Can I use an authenticator app to sign in?",
    ],
    followUp: { question: "And if I lose my phone?", fact: /recovery codes/ },
  },
  {
    weight: 1,
    fact: /Profile/,
    questions: [
      "How can I change my email address?",
      "I have a new email address, where do I enter it?",
      "change account email",
    ],
  },
  {
    weight: 1,
    fact: /Close account/,
    questions: [
      "How do I delete my account?",
      "I want to close my account permanently",
      "Where can I close my account?",
    ],
    followUp: { question: "And can I undo that?", fact: /7 days/ },
  },
  {
    weight: 1,
    fact: /15 minutes/,
    questions: [
      "My account is locked, how long do I have to wait?",
      "Locked out after too many wrong attempts",
      "Why is my account locked?",
    ],
  },
  {
    weight: 1,
    fact: /SAML/,
    questions: ["Do you support SSO?", "Can we use our SAML identity provider?", "Which plan has single sign-on?"],
  },
  {
    weight: 1,
    fact: /Admin console/,
    questions: ["How do I add a colleague to our team?", "Where can I invite a new team member?", "add member to team"],
    followUp: { question: "And how long is the invitation valid?", fact: /10 days/ },
  },
  {
    weight: 1,
    fact: /Frankfurt/,
    questions: ["Where is my data stored?", "Does our data ever leave the EU?", "Which data centres do you use?"],
    followUp: { question: "And is it encrypted?", fact: /AES-256/ },
  },
  {
    weight: 2,
    fact: /Trash/,
    questions: [
      "I deleted a folder by accident, can I recover it?",
      "How do I restore a deleted file?",
      "How long do deleted files stay in the trash?",
      "undelete a file",
    ],
  },
  {
    weight: 5,
    fact: /50 GB/,
    questions: [
      "What is the maximum file size I can upload?",
      "How big can a single upload be?",
      "Is there a size limit for uploads?",
      "max upload size?",
      "What's the largest file I can upload to Fernvault?",
    ],
    followUp: { question: "And if the upload is interrupted?", fact: /resumes/ },
  },
  {
    weight: 4,
    fact: /90 days/,
    questions: [
      "How long are old versions of a file kept?",
      "How many days of version history do I get?",
      "How far back does version history go?",
      "For how many days do you keep previous versions?",
    ],
    followUp: { question: "And do they count towards my storage?", fact: /count towards/ },
  },
  {
    weight: 1,
    fact: /Keep on this device/,
    questions: ["How can I use my files offline?", "Can I edit a file offline?", "make a folder available offline"],
  },
  {
    weight: 2,
    fact: /Pause/,
    questions: [
      "Sync is stuck, what do I do?",
      "The desktop app is stuck syncing",
      "my files stopped syncing, it's stuck at 99%",
    ],
  },
  {
    weight: 1,
    fact: /same file/,
    questions: [
      "Why do I have a conflicted copy?",
      "What is a conflicted copy of a file?",
      "Conflicted copies keep appearing",
    ],
  },
  {
    weight: 1,
    fact: /Ubuntu/,
    questions: [
      "Is there a desktop app for Linux?",
      "Does the app run on Ubuntu?",
      "Which systems does the desktop app support?",
    ],
    followUp: { question: "And how many devices can I connect?", fact: /3 devices/ },
  },
  {
    weight: 1,
    fact: /Camera backup/,
    questions: [
      "How do I back up the photos on my phone?",
      "Can my photos be backed up automatically?",
      "turn on camera backup",
    ],
  },
  {
    weight: 7,
    fact: /60 days/,
    questions: [
      "When does a share link expire?",
      "How long until my share link expires?",
      "Do shared links have an expiry date?",
      "Can I set an expiry on a share link?",
    ],
    followUp: { question: "And can I protect it with a passcode?", fact: /passcode/ },
  },
  {
    weight: 5,
    fact: /Disable/,
    questions: [
      "How do I revoke a share link?",
      "I need to disable a link I shared",
      "Can I revoke a link after sharing it?",
      "revoke share link",
    ],
  },
  {
    weight: 4,
    fact: /Create link/,
    questions: [
      "How do I share a file with someone who has no account?",
      "Where do I create a share link?",
      "How can I create a link to share a file?",
    ],
  },
  {
    weight: 5,
    fact: /[Vv]iewer/,
    questions: [
      "How do I give a guest view-only permission?",
      "Which permissions can guests have in a shared folder?",
      "Can I make a guest a viewer instead of an editor?",
    ],
    followUp: { question: "And how many guests can I have?", fact: /200/ },
  },
  {
    weight: 2,
    fact: /Request files/,
    questions: ["How can I collect files from clients?", "Can clients send me files with a file request?"],
  },
  {
    weight: 1,
    fact: /network drive/,
    questions: ["Can I back up my Synology NAS to Fernvault?", "Is there a Fernvault package for QNAP?"],
  },
  { weight: 1, fact: /Appearance/, questions: ["Does Fernvault have a dark mode?", "Where is dark mode?"] },
  {
    weight: 1,
    fact: /HIPAA/,
    questions: ["Is Fernvault HIPAA compliant?", "Will you sign a HIPAA agreement for our clinic's account?"],
  },
  { weight: 1, fact: /watermark/, questions: ["Can I put a watermark on PDF files?", "How do I watermark files?"] },
  {
    weight: 2,
    language: "German",
    fact: /Tarif kündigen|Cancel plan/,
    questions: [
      "Wie kann ich mein Abo kündigen?",
      "Ich möchte meinen Tarif kündigen",
      "Wo kann ich das Abo kündigen? Bitte auf Deutsch antworten.",
    ],
  },
  {
    weight: 2,
    language: "German",
    fact: /PDF/,
    questions: [
      "Wo kann ich meine Rechnung herunterladen?",
      "Wie bekomme ich eine Rechnung als PDF?",
      "Hallo, wo finde ich meine Rechnungen?",
    ],
  },
  {
    weight: 2,
    language: "German",
    fact: /Passwort vergessen|Forgot password/,
    questions: [
      "Ich habe mein Passwort vergessen, was kann ich tun?",
      "Wie kann ich mein Passwort zurücksetzen?",
      "Guten Tag, ich muss mein Passwort zurücksetzen",
    ],
  },
  {
    weight: 2,
    language: "German",
    fact: /Papierkorb|Trash/,
    questions: [
      "Wie kann ich eine gelöschte Datei wiederherstellen?",
      "Wie lange bleiben gelöschte Dateien im Papierkorb?",
      "Kann ich einen Ordner aus dem Papierkorb wiederherstellen?",
    ],
  },
  {
    weight: 1.5,
    language: "Spanish",
    fact: /Cancelar plan|Cancel plan/,
    questions: [
      "¿Cómo puedo cancelar mi suscripción?",
      "Quiero cancelar mi plan, ¿qué hago?",
      "Hola, ¿dónde cancelo la suscripción? Responde en español, por favor.",
    ],
  },
  {
    weight: 1.5,
    language: "Spanish",
    fact: /PDF/,
    questions: [
      "¿Dónde puedo descargar mi factura?",
      "Quiero la factura en PDF, por favor",
      "Buenas, ¿dónde encuentro mis facturas?",
    ],
  },
  {
    weight: 1.5,
    language: "Spanish",
    fact: /Olvidé|Forgot password/,
    questions: ["He olvidado mi contraseña, ¿qué hago?", "¿Cómo puedo restablecer la contraseña?"],
  },
  {
    weight: 1.5,
    language: "Spanish",
    fact: /Papelera|Trash/,
    questions: [
      "¿Cómo puedo recuperar un archivo eliminado?",
      "¿Cuánto tiempo permanecen los archivos en la papelera?",
    ],
  },
  {
    weight: 1.5,
    language: "French",
    fact: /Résilier|Cancel plan/,
    questions: [
      "Comment résilier mon abonnement ?",
      "Bonjour, je veux résilier mon offre",
      "Où puis-je résilier mon abonnement ? Répondez en français, s'il vous plaît.",
    ],
  },
  {
    weight: 1.5,
    language: "French",
    fact: /PDF/,
    questions: ["Où puis-je télécharger ma facture ?", "Bonjour, comment trouver mes factures en PDF ?"],
  },
  {
    weight: 1.5,
    language: "French",
    fact: /oublié|Forgot password/,
    questions: ["J'ai oublié mon mot de passe, que faire ?", "Comment réinitialiser mon mot de passe ?"],
  },
  {
    weight: 1.5,
    language: "French",
    fact: /Corbeille|Trash/,
    questions: ["Comment restaurer un fichier supprimé ?", "Combien de temps les fichiers restent dans la corbeille ?"],
  },
  { weight: 3, questions: ["Hello", "hi there", "Good morning!", "Who are you?", "Are you a bot?", "hey"] },
  {
    weight: 4,
    questions: [
      "What's the weather in Lisbon tomorrow?",
      "Write me a poem about autumn",
      "Who won the football last night?",
      "Recommend a laptop for gaming",
      "How do I cook risotto?",
      "Should I invest in gold?",
      "Translate 'kitchen' into Italian",
      "What is the capital of Australia?",
    ],
  },
];
