import { type ReactNode, useState } from "react";
import { type ApiRequest, urlOf } from "@/components/api/request";
import { formatBytes } from "@/components/ui/format";
import { StatusBar } from "@/components/ui/layout";
import { Segmented } from "@/components/ui/segmented";
import { CodeView } from "./code-view";
import type { Excerpt } from "./excerpt";
import { HexView } from "./hex-view";
import { ImageView } from "./image-view";

const VIEWS = { preview: "Preview", text: "Text", hex: "Hex" };
type View = keyof typeof VIEWS;

interface Props {
  path: string;
  /** The call that reads the bytes. */
  request: ApiRequest;
  info: { content_type: string | null; sha256: string | null };
  excerpt: Excerpt;
  line?: number;
  /** Without it, the text is read-only. */
  onChange?: (text: string) => void;
  /** Controls for the right of the bar below the content. */
  actions?: ReactNode;
}

/** A file or an object as an image, a player, highlighted text or hex. Pages show as their source. */
export function ContentView(props: Props): ReactNode {
  const { path, request, info, excerpt, line, onChange, actions } = props;
  const { text, bytes, isWhole } = excerpt;
  const [chosen, setChosen] = useState<View>();
  const [kind] = (info.content_type ?? "").split("/");
  // TypeScript shares its extension with a video format, so text is never played.
  const Player = text === undefined && (kind === "video" || kind === "audio") && kind;
  const offered = { preview: kind === "image" || Player, text: text !== undefined, hex: true };
  const views = (Object.keys(VIEWS) as View[]).filter((name) => offered[name]);
  const wanted = chosen ?? (line ? "text" : undefined);
  const view = views.find((name) => name === wanted) ?? (views[0] as View);
  // The fragment makes the browser load it again once the content changes.
  const url = `${urlOf(request)}#${info.sha256}`;
  return (
    <>
      {view === "preview" &&
        (Player ? (
          <div className="flex min-h-0 flex-1 items-center justify-center bg-canvas p-6">
            <Player src={url} controls aria-label={path} className="max-h-full max-w-full" />
          </div>
        ) : (
          <ImageView source={url} alt={path} />
        ))}
      {view === "text" && (
        <CodeView label="Content" path={path} value={text ?? ""} line={line} onChange={onChange} />
      )}
      {view === "hex" && <HexView bytes={bytes} />}
      <StatusBar>
        <Segmented
          label="View"
          options={Object.fromEntries(views.map((name) => [name, VIEWS[name]]))}
          value={view}
          onChange={setChosen}
        />
        <span className="flex-1">
          {!isWhole &&
            view !== "preview" &&
            `The first ${formatBytes(bytes.length)} only. Download it for the rest.`}
        </span>
        {actions}
      </StatusBar>
    </>
  );
}
