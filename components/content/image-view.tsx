import { ImageOff } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Empty } from "@/components/ui/states";
import type { Bytes } from "./bytes";

interface Props {
  /** A URL of this origin, or the image's bytes. */
  source: string | Bytes;
  alt: string;
  /** Called if the browser cannot draw it. */
  onError?: () => void;
}

export function ImageView({ source, alt, onError }: Props): ReactNode {
  const [url, setUrl] = useState<string>();
  const [failedUrl, setFailedUrl] = useState<string>();
  useEffect(() => {
    if (typeof source === "string") return setUrl(source);
    // An image element recognises raster formats by itself. Opened as a page, this only downloads.
    const objectUrl = URL.createObjectURL(new Blob([source], { type: "application/octet-stream" }));
    setUrl(objectUrl);
    return () => URL.revokeObjectURL(objectUrl);
  }, [source]);

  if (!url) return null;
  if (url === failedUrl) return <Empty icon={ImageOff} title="Not an image" />;
  return (
    <div className="flex min-h-0 flex-1 items-center justify-center bg-canvas p-6">
      <img
        src={url}
        alt={alt}
        onError={() => {
          setFailedUrl(url);
          onError?.();
        }}
        className="max-h-full max-w-full"
      />
    </div>
  );
}
