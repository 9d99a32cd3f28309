"use client";

import dynamic from "next/dynamic";
import { type ComponentType, type ReactNode, useDeferredValue } from "react";

/**
 * Defers `Chart` until the rest of the page has rendered. Recharts renders nothing on the server, and is slow to load
 * and draw.
 */
function deferChartRender<Props extends object>(Chart: ComponentType<Props>): (props: Props) => ReactNode {
  return function DeferredChart(props) {
    return useDeferredValue(true, false) && <Chart {...props} />;
  };
}

export const StackedBars = deferChartRender(
  dynamic(async () => (await import("./stacked-bars")).StackedBars, { ssr: false }),
);
export const TrendChart = deferChartRender(
  dynamic(async () => (await import("./trend-chart")).TrendChart, { ssr: false }),
);
