import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import { useEffect, useRef } from "react";
import { twMerge } from "tailwind-merge";
import { focusList } from "@/components/list/virtual-list";
import { Button } from "@/components/ui/button";
import { Toolbar } from "@/components/ui/layout";

interface SplitProps {
  list: ReactNode;
  /** The open item, if there is one. On a phone it takes the list's place. */
  detail: ReactNode;
  placeholder: ReactNode;
  onClose: () => unknown;
  /** For short names beside a detail that needs the room. */
  narrow?: boolean;
}

/** A list beside its open item. Escape closes the item and returns to the list. */
export function SplitView({ list, detail, placeholder, onClose, narrow }: SplitProps): ReactNode {
  const listSide = useRef<HTMLDivElement>(null);
  const isOpen = Boolean(detail);
  useEffect(() => {
    if (isOpen || document.activeElement !== document.body) return;
    focusList(listSide.current);
  }, [isOpen]);
  return (
    <div className="flex min-h-0 flex-1">
      <div
        ref={listSide}
        className={twMerge(
          "flex min-w-0 flex-1 flex-col md:max-w-[min(24rem,42%)] md:border-r",
          narrow && "md:max-w-56",
          isOpen && "max-md:hidden",
        )}
      >
        {list}
      </div>
      <section
        aria-label="Details"
        onKeyDown={(event) => event.key === "Escape" && !event.defaultPrevented && onClose()}
        className={twMerge("flex min-w-0 flex-1 flex-col", !isOpen && "max-md:hidden")}
      >
        <Toolbar className="min-h-0 px-2 py-1 md:hidden">
          <Button variant="ghost" icon={ArrowLeft} onClick={() => onClose()}>
            Back to the list
          </Button>
        </Toolbar>
        {detail || placeholder}
      </section>
    </div>
  );
}
