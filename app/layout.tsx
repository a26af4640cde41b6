import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./console.css";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { Providers } from "@/components/shell/providers";

/** Reading a cookie also makes each page render per request, which the CSP's nonce needs. */
export default async function RootLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  const theme = (await cookies()).get("primitives_theme")?.value;
  return (
    <html lang="en" data-theme={theme}>
      <body>
        <Providers>{children}</Providers>
      </body>
    </html>
  );
}
