import { type ApiRequest, encodeSegment } from "@/components/api/request";
import { usePrimitive } from "@/components/primitive/context";
import type { CurlCalls } from "@/components/ui/curl";

/** How often counts and jobs are read again. */
export const LIVE = { refetchInterval: 2000 };

type QueueRequest = (subpath?: string, parts?: Omit<ApiRequest, "path">) => ApiRequest;

/** Builds a call on one named queue. */
export function useQueueRequest(): (queue: string) => QueueRequest {
  const { request } = usePrimitive();
  return (queue) =>
    (subpath = "", parts = {}) =>
      request(`/queues/${encodeSegment(queue)}${subpath}`, parts);
}

/** A job's round trip to show as curl, as far as the signed-in key may make it. */
export function useExampleCalls(queue: string): CurlCalls {
  const { can } = usePrimitive();
  const request = useQueueRequest()(queue);
  function post(subpath: string, body: object): ApiRequest {
    return request(subpath, { method: "POST", body });
  }
  return {
    "Send a job": can("queue_send") && post("/send", { jobs: [{ body: { from: "curl" } }] }),
    "Receive it": can("queue_receive") && post("/receive", { wait: "20s" }),
    "Ack it when done": can("queue_receive") && post("/ack", { receipts: ["its receipt"] }),
  };
}
