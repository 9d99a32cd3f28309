import { ARTICLES } from "./articles";
import type { HelpCentrePassage } from "./passage";

const LANGUAGES = { de: "German", es: "Spanish", fr: "French" } as const;

const TEXTS: [article: string, code: keyof typeof LANGUAGES, title: string, text: string][] = [
  [
    "cancel",
    "de",
    "Abo kündigen",
    "Um Ihr Abo zu kündigen, öffnen Sie Einstellungen > Abrechnung und wählen Sie Tarif kündigen. Ihr Tarif bleibt bis zum Ende des bezahlten Zeitraums aktiv. Nach der Kündigung bleiben Ihre Dateien erhalten, aber über dem kostenlosen Limit sind keine Uploads möglich.",
  ],
  [
    "cancel",
    "es",
    "Cancelar la suscripción",
    "Para cancelar tu suscripción, abre Ajustes > Facturación y elige Cancelar plan. Tu plan sigue activo hasta el final del periodo que has pagado. Después de cancelar, tus archivos se conservan, pero no podrás subir más mientras superes el límite gratuito.",
  ],
  [
    "cancel",
    "fr",
    "Résilier votre abonnement",
    "Pour résilier votre abonnement, ouvrez Paramètres > Facturation et choisissez Résilier l'offre. Votre offre reste active jusqu'à la fin de la période payée. Après la résiliation, vos fichiers sont conservés, mais les envois sont bloqués au-delà de la limite gratuite.",
  ],
  [
    "invoices",
    "de",
    "Rechnung herunterladen",
    "Sie können jede Rechnung unter Einstellungen > Abrechnung > Rechnungen als PDF herunterladen. Damit Firmenname oder Steuernummer auf der Rechnung stehen, tragen Sie beides unter Rechnungsdaten ein. Rechnungen werden am Tag der Zahlung auch per E-Mail an den Kontoinhaber gesendet.",
  ],
  [
    "invoices",
    "es",
    "Descargar una factura",
    "Puedes descargar cada factura en PDF desde Ajustes > Facturación > Facturas. Para que el nombre de tu empresa o tu número de IVA aparezcan en la factura, añádelos en Datos de facturación. Las facturas también se envían por correo al titular de la cuenta el día del pago.",
  ],
  [
    "invoices",
    "fr",
    "Télécharger une facture",
    "Vous pouvez télécharger chaque facture en PDF depuis Paramètres > Facturation > Factures. Pour afficher le nom de votre société ou votre numéro de TVA sur une facture, ajoutez-les dans Coordonnées de facturation. Les factures sont aussi envoyées par e-mail au titulaire du compte le jour du paiement.",
  ],
  [
    "reset-password",
    "de",
    "Passwort zurücksetzen",
    "Wenn Sie Ihr Passwort vergessen haben, wählen Sie auf der Anmeldeseite Passwort vergessen, und wir senden Ihnen einen Code zum Zurücksetzen. Der Code ist 30 Minuten gültig. Ein neues Passwort muss mindestens 12 Zeichen lang sein.",
  ],
  [
    "reset-password",
    "es",
    "Restablecer la contraseña",
    "Si has olvidado tu contraseña, elige Olvidé mi contraseña en la página de acceso y te enviaremos un código para restablecerla. El código es válido durante 30 minutos. La nueva contraseña debe tener al menos 12 caracteres.",
  ],
  [
    "reset-password",
    "fr",
    "Réinitialiser votre mot de passe",
    "Si vous avez oublié votre mot de passe, choisissez Mot de passe oublié sur la page de connexion et nous vous enverrons un code de réinitialisation. Le code est valable 30 minutes. Un nouveau mot de passe doit contenir au moins 12 caractères.",
  ],
  [
    "restore",
    "de",
    "Gelöschte Dateien wiederherstellen",
    "Um eine gelöschte Datei oder einen Ordner wiederherzustellen, öffnen Sie den Papierkorb und wählen Sie Wiederherstellen. Gelöschte Dateien bleiben 30 Tage im Papierkorb. Nach dem Leeren des Papierkorbs sind die Dateien endgültig verloren.",
  ],
  [
    "restore",
    "es",
    "Recuperar archivos eliminados",
    "Para recuperar un archivo eliminado o una carpeta, abre la Papelera y elige Restaurar. Los archivos eliminados permanecen 30 días en la Papelera. Después de vaciar la Papelera, los archivos se pierden para siempre.",
  ],
  [
    "restore",
    "fr",
    "Restaurer des fichiers supprimés",
    "Pour restaurer un fichier supprimé ou un dossier, ouvrez la Corbeille et choisissez Restaurer. Les fichiers supprimés restent 30 jours dans la Corbeille. Une fois la Corbeille vidée, les fichiers sont perdus définitivement.",
  ],
];

/** The most-read articles, translated sentence by sentence. */
export const TRANSLATIONS: HelpCentrePassage[] = ARTICLES.flatMap((original) =>
  TEXTS.filter(([article]) => article === original.article).map(([article, code, title, text]) => ({
    ...original,
    id: `${article}-${code}`,
    language: LANGUAGES[code],
    source: `${original.source}/${code}`,
    title,
    text,
  })),
);
