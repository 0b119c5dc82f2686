const REACHES_A_REGISTRY =
  /^(?:PATH|HOME|(?:https?|no)_proxy|npm_config_(?:registry|cache)|UV_\w+|SSL_CERT_\w+|NODE_EXTRA_CA_CERTS)$/i;

/** For npm and uv: what they need to find their caches and registries, and nothing else. */
export const INSTALLER_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => REACHES_A_REGISTRY.test(name)),
) as Record<string, string>;
