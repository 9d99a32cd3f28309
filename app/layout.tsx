import "@fontsource-variable/inter";
import "./globals.css";
import type { Metadata } from "next";
import localFont from "next/font/local";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { QueryProvider } from "@/components/api/query-provider";
import { LoadingBarReset } from "@/components/shell/loading-bar-reset";
import { LOGO_URL } from "@/components/shell/logo";
import { THEME_COOKIE } from "@/components/shell/theme";

// Preloads the Latin subset. Fontsource's stylesheet covers every script, but its fonts are requested only after the
// first layout, which forces a second one.
const latinFont = localFont({
  src: "../node_modules/@fontsource-variable/inter/files/inter-latin-wght-normal.woff2",
  weight: "100 900",
  variable: "--font-latin",
  adjustFontFallback: false,
});

export const metadata: Metadata = {
  title: { default: "ragcause", template: "%s · ragcause" },
  description: "Why a RAG answer was bad: the cause, the evidence, and how sure we are.",
  icons: LOGO_URL,
};

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  // The theme comes in a cookie so that the first paint already has it.
  const theme = (await cookies()).get(THEME_COOKIE)?.value;
  return (
    <html lang="en" className={latinFont.variable} data-theme={theme}>
      <body className="bg-page text-sm text-ink antialiased">
        <QueryProvider>{children}</QueryProvider>
        <LoadingBarReset />
      </body>
    </html>
  );
}
