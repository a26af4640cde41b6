import type { ComponentType, ReactNode } from "react";
import { Loaded } from "./states";
import { useModule } from "./use-module";

export interface OnDemand<Props> {
  (props: Props): ReactNode;
  /** Loads the code before it is needed, once `isIdle` says that nothing else is waiting. */
  usePreload(isIdle: boolean): void;
}

/** A component loaded on first use. */
export function onDemand<Props extends object>(
  name: string,
  load: () => Promise<ComponentType<Props>>,
): OnDemand<Props> {
  function Deferred(props: Props): ReactNode {
    return <Loaded query={useModule(name, load)}>{(Component) => <Component {...props} />}</Loaded>;
  }
  function usePreload(isIdle: boolean): void {
    useModule(name, load, isIdle);
  }
  return Object.assign(Deferred, { usePreload });
}
