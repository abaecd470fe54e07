export interface Vendor {
  kind: string;
  /** How the vendor's tokens start. No other text is examined. No capturing groups. */
  prefix: RegExp;
  /** The rule of secretlint's preset that knows the exact format, if there is one. */
  rule?: string;
}

/** The first row that fits names a token. */
export const VENDORS: Vendor[] = [
  { kind: '1password-token', prefix: /ops_ey/, rule: '1password' },
  { kind: 'age-key', prefix: /AGE-SECRET-KEY-/ },
  { kind: 'anthropic-key', prefix: /sk-ant-/, rule: 'anthropic' },
  { kind: 'atlassian-token', prefix: /ATATT3/ },
  { kind: 'cloudflare-token', prefix: /cf(?:k|ut|at)_/, rule: 'cloudflare' },
  { kind: 'databricks-token', prefix: /dapi(?=[\dA-Fa-f]{16})/, rule: 'databricks' },
  { kind: 'digitalocean-token', prefix: /do[opr]_v1_/ },
  { kind: 'docker-token', prefix: /dckr_[op]at_/, rule: 'docker' },
  { kind: 'doppler-token', prefix: /dp\.(?:pt|st|sa|ct)\./ },
  { kind: 'figma-token', prefix: /figd_/, rule: 'figma' },
  { kind: 'github-token', prefix: /gh[pousr]_|github_pat_/, rule: 'github' },
  { kind: 'gitlab-token', prefix: /gl(?:pat|rt|dt|ptt)-/, rule: 'gitlab' },
  { kind: 'google-key', prefix: /AIzaSy|GOCSPX-|ya29\./ },
  { kind: 'grafana-token', prefix: /gl(?:c|sa)_/, rule: 'grafana' },
  { kind: 'groq-key', prefix: /gsk_/, rule: 'groq' },
  { kind: 'huggingface-token', prefix: /hf_/, rule: 'huggingface' },
  { kind: 'linear-key', prefix: /lin_api_/, rule: 'linear' },
  { kind: 'notion-token', prefix: /ntn_/, rule: 'notion' },
  { kind: 'npm-token', prefix: /npm_/, rule: 'npm' },
  { kind: 'openai-key', prefix: /sk-(?:proj|svcacct|admin)-|sk-(?=\w{20}T3Bl)/, rule: 'openai' },
  { kind: 'pypi-token', prefix: /pypi-AgE/ },
  { kind: 'sendgrid-key', prefix: /SG\./, rule: 'sendgrid' },
  { kind: 'sentry-token', prefix: /sntry[su]_/ },
  { kind: 'shopify-token', prefix: /shp(?:pa|ca|at|ss)_/, rule: 'shopify' },
  { kind: 'slack-token', prefix: /xox[a-z]-|xapp-/, rule: 'slack' },
  { kind: 'stripe-key', prefix: /[sr]k_(?:live|test)_|whsec_/, rule: 'stripe' },
  { kind: 'supabase-key', prefix: /sbp_|sb_secret_/ },
  { kind: 'tailscale-key', prefix: /tskey-/, rule: 'tailscale' },
  { kind: 'vault-token', prefix: /hv[sbr]\./, rule: 'hashicorp-vault' },
  { kind: 'vercel-token', prefix: /vc[piark]_/, rule: 'vercel' },
  { kind: 'api-key', prefix: /sk[-_]|xai-|pplx-|r8_/ },
];
