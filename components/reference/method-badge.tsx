import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import type { Endpoint } from "./endpoints";

const TONES: Record<Endpoint["method"], Tone> = {
  GET: "accent",
  POST: "success",
  PUT: "warning",
  PATCH: "warning",
  DELETE: "danger",
  OPTIONS: "neutral",
};

export function MethodBadge({ method }: Pick<Endpoint, "method">): ReactNode {
  return (
    <Badge tone={TONES[method]} className="w-16 justify-center font-mono">
      {method}
    </Badge>
  );
}
