"use client";

import { Monitor, Moon, Sun } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { THEME_COOKIE } from "./theme";

const THEMES = [
  { name: "system", label: "System theme", icon: Monitor },
  { name: "light", label: "Light theme", icon: Sun },
  { name: "dark", label: "Dark theme", icon: Moon },
];
const YEAR_IN_SECONDS = 365 * 24 * 3600;

function applyTheme(theme: string): void {
  document.cookie = `${THEME_COOKIE}=${theme}; path=/; max-age=${YEAR_IN_SECONDS}; samesite=lax`;
  document.documentElement.dataset.theme = theme;
}

export function ThemeSwitch({ theme = "system" }: { theme: string | undefined }): ReactNode {
  const router = useRouter();
  return (
    <div className="flex rounded-md border p-0.5">
      {THEMES.map(({ name, label, icon: Icon }) => (
        <button
          key={name}
          aria-label={label}
          title={label}
          aria-pressed={name === theme}
          className="grid size-6 place-items-center rounded text-muted hover:text-ink aria-pressed:bg-line aria-pressed:text-ink"
          onClick={() => {
            applyTheme(name);
            router.refresh();
          }}
        >
          <Icon size={13} />
        </button>
      ))}
    </div>
  );
}
