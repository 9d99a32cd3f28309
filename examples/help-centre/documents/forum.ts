import { createPassage, type HelpCentrePassage } from "./passage";

/** The second source, searched when the help centre has nothing good. */
export const FORUM: HelpCentrePassage[] = [
  createPassage(
    "forum",
    "nas-backup",
    "2024-10-09",
    "Backing up a NAS",
    "There is no official package for a Synology or QNAP NAS. What works for me is to mount the NAS as a network drive and add it under Preferences > Backup. The first scan of my NAS took most of a night.",
  ),
  createPassage(
    "forum",
    "dark-mode",
    "2025-01-07",
    "Dark mode on the web?",
    "Dark mode is easy to miss: click your avatar and choose Appearance > Dark. The desktop app follows the system theme instead.",
  ),
  createPassage(
    "forum",
    "bandwidth",
    "2024-12-02",
    "Fernvault eats my bandwidth",
    "You can throttle the bandwidth that sync uses under Preferences > Network. I cap the upload speed during calls and lift the cap overnight.",
  ),
  createPassage(
    "forum",
    "link-previews",
    "2024-08-19",
    "No preview for links in chat apps",
    "When I paste a link into our chat tool it shows a blank card instead of a thumbnail. A moderator said that previews are switched off on purpose, for privacy.",
  ),
  createPassage(
    "forum",
    "folder-colours",
    "2024-11-15",
    "Colour labels for folders",
    "Right-click a folder and pick Label to give it a colour. Labels are personal, so other people in a shared folder will not see yours.",
  ),
  createPassage(
    "forum",
    "api-wishlist",
    "2025-02-13",
    "Any news on a public API?",
    "We would love to script our exports, and I have asked about an API twice. Nobody from the company has replied in this thread so far.",
  ),
];
