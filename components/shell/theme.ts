export const THEME_COOKIE = "ragcause-theme";
