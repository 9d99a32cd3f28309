"use client";

import { useRouter } from "next/navigation";
import type { MouseEvent, ReactNode } from "react";
import { Area, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from "recharts";
import { formatCost, formatLatency, formatNumber } from "@/lib/shared/text/format";
import type { SortedFilter } from "@/lib/pipeline/views/answer-sort";
import type { AnswerFilter } from "@/lib/pipeline/views/filter";
import { buildHref } from "@/lib/shared/text/build-href";

export interface TrendPoint {
  label: string;
  /** Undefined if the period has no answers. */
  value?: number;
  reviewedValue?: number;
  band?: [number, number];
  text?: string;
  /** Narrows or sorts the answers of the period. A point without it opens nothing. */
  extraFilter?: SortedFilter;
}

export const AXIS_TICK_STYLE = { fill: "var(--color-muted)", fontSize: 12 };
const MAX_POINTS_WITH_LARGE_DOTS = 45;
const Y_AXES = {
  rate: { width: 34, tickFormatter: formatNumber },
  cost: { width: 74, tickFormatter: formatCost },
  duration: { width: 58, tickFormatter: formatLatency },
};
type TrendUnit = keyof typeof Y_AXES;
const TAP_RADIUS_PX = 16;
const MARGIN = { top: 8, right: 16 };

/** Recharts' `activeIndex` follows hover one frame late, so on a tap it is still the previous point's index. */
function findNearestIndex(
  points: TrendPoint[],
  axisWidth: number,
  { clientX, currentTarget }: MouseEvent,
): number | undefined {
  const { left, width } = currentTarget.getBoundingClientRect();
  const plotWidth = width - axisWidth - MARGIN.right;
  const spacing = plotWidth / Math.max(1, points.length - 1);
  const getDistance = (index: number): number => Math.abs(clientX - left - axisWidth - index * spacing);
  // An empty day can be narrower than a tap target, so a tap on it selects a point within `TAP_RADIUS_PX`.
  const maxDistance = points.length === 1 ? Infinity : Math.max(TAP_RADIUS_PX, spacing / 2);
  const candidates = points.flatMap(({ extraFilter }, index) =>
    extraFilter && getDistance(index) <= maxDistance ? index : [],
  );
  return candidates.sort((a, b) => getDistance(a) - getDistance(b))[0];
}

export function TrendChart({
  points,
  filters,
  color,
  unit,
  top: maxY,
}: {
  points: TrendPoint[];
  /** The filter of each point's period. */
  filters: (AnswerFilter | undefined)[];
  color: string;
  unit: TrendUnit;
  /** The default fits the values. */
  top?: number;
}): ReactNode {
  const router = useRouter();
  return (
    <ComposedChart
      responsive
      data={points}
      accessibilityLayer={false}
      margin={MARGIN}
      className="[&_*]:outline-none [&_svg]:cursor-pointer"
      style={{ width: "100%", height: "100%" }}
      onClick={(_state, event) => {
        const index = findNearestIndex(points, Y_AXES[unit].width, event);
        if (index !== undefined)
          router.push(buildHref("/answers", { ...filters[index], ...points[index]!.extraFilter }));
      }}
    >
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis dataKey="label" axisLine={false} tickLine={false} tick={AXIS_TICK_STYLE} minTickGap={32} height={24} />
      <YAxis
        {...(maxY ? { allowDataOverflow: true, domain: [0, maxY], ticks: [0, maxY / 2, maxY] } : { tickCount: 3 })}
        axisLine={false}
        tickLine={false}
        tick={AXIS_TICK_STYLE}
        {...Y_AXES[unit]}
      />
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: "var(--color-edge)" }}
        content={({ active, payload }) => {
          const point: TrendPoint | undefined = payload[0]?.payload;
          return (
            active &&
            point?.text && (
              <div className="card border-edge px-3 py-2 text-xs shadow-lg">
                <p className="font-semibold">{point.label}</p>
                <p className="whitespace-pre-line">{point.text}</p>
              </div>
            )
          );
        }}
      />
      <Area dataKey="band" stroke="none" fill={color} fillOpacity={0.16} activeDot={false} isAnimationActive={false} />
      <Line
        dataKey="reviewedValue"
        stroke="var(--color-ink)"
        strokeOpacity={0.55}
        strokeDasharray="3 3"
        dot={false}
        activeDot={false}
        isAnimationActive={false}
      />
      <Line
        dataKey="value"
        stroke={color}
        strokeWidth={1.75}
        dot={{ clipDot: false, r: points.length > MAX_POINTS_WITH_LARGE_DOTS ? 1 : 2, fill: color }}
        isAnimationActive={false}
      />
    </ComposedChart>
  );
}
