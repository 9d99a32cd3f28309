import { Ban, Check, CircleAlert, CircleQuestionMark, type LucideIcon, Minus } from "lucide-react";
import type { ClaimVerdict } from "@/lib/diagnosis/diagnosis";

interface ClaimVerdictStyle {
  label: string;
  /** The phrase that relates the evidence chunk to the claim, as in "Chunk 2 backs it". */
  chunkRelation: string;
  icon: LucideIcon;
  colorClass: string;
  underlineClass: string;
}

const ERROR_UNDERLINE_CLASS = "bg-bad-soft decoration-bad decoration-wavy";

export const CLAIM_VERDICT_STYLES: Record<ClaimVerdict, ClaimVerdictStyle> = {
  supported: {
    label: "Supported",
    chunkRelation: "supports it",
    icon: Check,
    colorClass: "text-good",
    underlineClass: "decoration-good/50 hover:bg-good-soft aria-[current=true]:bg-good-soft",
  },
  doubtful: {
    label: "Doubtful",
    chunkRelation: "is the closest match",
    icon: CircleQuestionMark,
    colorClass: "text-warn",
    underlineClass: "decoration-warn decoration-dashed hover:bg-warn-soft aria-[current=true]:bg-warn-soft",
  },
  unsupported: {
    label: "Unsupported",
    chunkRelation: "is the closest match",
    icon: CircleAlert,
    colorClass: "text-bad",
    underlineClass: ERROR_UNDERLINE_CLASS,
  },
  contradicted: {
    label: "Contradicted",
    chunkRelation: "contradicts it",
    icon: Ban,
    colorClass: "text-bad",
    underlineClass: ERROR_UNDERLINE_CLASS,
  },
  unchecked: {
    label: "Unchecked",
    chunkRelation: "is the closest match",
    icon: Minus,
    colorClass: "text-muted",
    underlineClass: "decoration-muted decoration-dotted hover:bg-subtle aria-[current=true]:bg-subtle",
  },
};
