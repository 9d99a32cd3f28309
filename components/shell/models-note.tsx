import { clsx } from "clsx";
import { CircleOff, Cpu, Download, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { ModelsState } from "@/lib/diagnosis/model/models-state";

const MODEL_STATE_NOTES = {
  loading: { icon: Cpu, title: "Starting the model", text: "The word checker is used until it is ready." },
  downloading: { icon: Download, title: "Downloading the model", text: "The word checker is used until then." },
  off: {
    icon: CircleOff,
    title: "The model is off",
    text: "The word checker alone misses most wrong chunks, contradictions and rule violations.",
  },
  unavailable: {
    icon: TriangleAlert,
    title: "Model unavailable",
    text: "Only the word checker is used, because",
  },
};

/** Shows a note while the model is not ready and only the word checker diagnoses. */
export function ModelsNote({ models }: { models: ModelsState }): ReactNode {
  if (models.state === "ready" || models.state === "remote") return null;
  const { icon: Icon, title, text } = MODEL_STATE_NOTES[models.state];
  const detail = models.state === "unavailable" ? `${text} ${models.reason}.` : text;
  return (
    <div
      className={clsx(
        "flex flex-col gap-1 px-2 text-xs text-muted lg:border-t lg:pt-3",
        models.state === "off" && "max-lg:hidden",
      )}
      title={detail}
    >
      <p className="flex items-center gap-1.5 font-medium">
        <Icon size={13} className="shrink-0" /> {title}
      </p>
      {models.state === "downloading" && (
        <progress aria-label={title} value={models.percent} max={100} className="h-2 w-full accent-accent" />
      )}
      <p className="line-clamp-5 wrap-anywhere max-lg:hidden">{detail}</p>
    </div>
  );
}
