import { createTheme, MantineProvider } from "@mantine/core";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { queries } from "./api.ts";
import { Shell } from "./shell/shell.tsx";

const theme = createTheme({
  primaryColor: "indigo",
  primaryShade: 7,
  fontFamily: "Inter, system-ui, sans-serif",
  fontFamilyMonospace: "JetBrains Mono, ui-monospace, monospace",
  headings: { fontWeight: "600" },
  defaultRadius: "md",
  respectReducedMotion: true,
  fontSizes: { xs: "12px", sm: "13.5px", md: "15px" },
  components: {
    Badge: { defaultProps: { variant: "light", radius: "sm", tt: "none", fw: 600, px: 7 } },
    Button: { defaultProps: { size: "xs", variant: "default" } },
    // Locking the scroll adds a style element, which the Content-Security-Policy would refuse.
    Modal: { defaultProps: { lockScroll: false, closeButtonProps: { "aria-label": "Close" } } },
  },
});

const nonce = document.querySelector<HTMLScriptElement>("script[nonce]")?.nonce ?? "";

createRoot(document.getElementById("app") as HTMLElement).render(
  <MantineProvider theme={theme} defaultColorScheme="auto" getStyleNonce={() => nonce}>
    <QueryClientProvider client={queries}>
      <Shell />
    </QueryClientProvider>
  </MantineProvider>,
);
