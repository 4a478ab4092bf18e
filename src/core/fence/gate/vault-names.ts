// What no scope can open. These are closed wherever they lie, since a backup of a home folder is as secret as the home.

const words = (text: string): string[] => text.trim().split(/\s+/)

/** Under ~/.config, or wherever XDG_CONFIG_HOME points. */
export const CONFIG = words(`
  claude claude-code anthropic codex gemini github-copilot opencode gcloud gh hub glab-cli git op 1password bitwarden
  keepassxc gopass rclone sops age doctl helm containers pypoetry configstore google-chrome google-chrome-beta
  google-chrome-unstable chromium bravesoftware microsoft-edge vivaldi opera mozilla signal slack discord
`).concat('Claude', '1Password', 'Bitwarden', 'Bitwarden CLI', 'BraveSoftware', 'Code/User', 'Cursor/User')

/** Under ~/.local/share, or wherever XDG_DATA_HOME points. */
export const DATA = words('keyrings kwalletd fish atuin gopass opencode pki Trash')

/** Where version control, editors and file systems keep past versions of files, closed ones included. */
const VERSION_STORES = words(`
  .git .svn _svn .hg .bzr _darcs .jj .pijul .sl .repo $tf sccs .pc .dvc/cache .stversions .fslckout _fossil_
  .idea/shelf .localhistory .snapshots .zfs $recycle.bin
`)

/** Paths as they lie under a home folder. */
export const PLACES = [
  ...words(`
    .agentbridge .agent-wormhole .claude .claude.json .codex .gemini .cursor .copilot
    .ssh .gnupg .aws .azure .kube .docker .dockercfg .oci .boto .s3cfg .gsutil .vault-token .pki
    .npmrc .yarnrc .yarnrc.yml .pypirc .netrc _netrc .git-credentials .gitconfig .gem/credentials .m2/settings.xml
    .gradle/gradle.properties .cargo/credentials .cargo/credentials.toml .terraform .terraform.d .terraformrc
    .pgpass .pg_service.conf .postgresql .my.cnf .mylogin.cnf .htpasswd
    .password-store .op .1password .lpass .gnome2/keyrings
    .history .histfile .zhistory .rhistory .lesshst .viminfo .ipython .bash_sessions .zsh_sessions .julia/logs
    .mozilla .thunderbird .librewolf .var/app snap/firefox snap/chromium snap/brave .cache/mozilla .cache/google-chrome
    .cache/chromium .cache/claude-cli-nodejs .Trash AppData
    Library/Keychains Library/Cookies Library/HTTPStorages Library/Safari Library/WebKit Library/Containers
    Library/Caches Library/Mail Library/Messages Library/Accounts Library/Logs/Claude
  `),
  'Library/Application Support',
  'Library/Group Containers',
  ...VERSION_STORES,
  ...CONFIG.map((name) => `.config/${name}`),
  ...DATA.map((name) => `.local/share/${name}`),
]

/** Stores that have no fixed name are known by what they hold: a bare git repository, Subversion's, and CVS's. */
export const STORE_MARKS: readonly { readonly folder?: string; readonly holds: readonly string[] }[] = [
  { holds: ['HEAD', 'objects', 'refs'] },
  { folder: 'db', holds: ['fs-type', 'revs'] },
  { folder: 'CVS', holds: ['Entries', 'Repository'] },
]

/** Patterns for one folded name. */
export const NAMES = words(String.raw`
  \.env[^/]*  \.claude\.json[^/]*  \.credentials\.json  claude_desktop_config\.json  \.[^/]*[_.-]history
  consolehost_history\.txt  [^/]*,v  [^/]*\.fossil  \.trash-\d+
  [^/]*\.(?:pem|key|p12|pfx|ppk|jks|keystore|kdbx?|keychain(?:-db)?|opvault|1pux|tfstate(?:\.backup)?)
  id_(?:rsa|dsa|ecdsa|ed25519|xmss)[^/]*  ssh_host_[^/]*_key  cookies\.(?:sqlite|binarycookies)  key4\.db  logins\.json
`)

/** Variables that move one of the places above. Some hold a list of paths. */
export const VARIABLES = words(`
  AGENTBRIDGE_HOME CLAUDE_CONFIG_DIR CODEX_HOME GNUPGHOME AWS_SHARED_CREDENTIALS_FILE AWS_CONFIG_FILE AZURE_CONFIG_DIR
  CLOUDSDK_CONFIG GOOGLE_APPLICATION_CREDENTIALS KUBECONFIG DOCKER_CONFIG GH_CONFIG_DIR NPM_CONFIG_USERCONFIG NETRC
  GIT_CONFIG_GLOBAL TF_CLI_CONFIG_FILE PGPASSFILE PGSERVICEFILE PASSWORD_STORE_DIR HISTFILE NODE_REPL_HISTORY
  PYTHON_HISTORY APPDATA LOCALAPPDATA
`)

/** Variables that move a folder, of which only these entries are closed. */
export const PARENTS: Readonly<Record<string, readonly string[]>> = {
  XDG_CONFIG_HOME: CONFIG,
  XDG_DATA_HOME: DATA,
  CARGO_HOME: ['credentials', 'credentials.toml'],
}

export const SYSTEM = ['/proc', '/sys', '/dev', '/etc/shadow', '/etc/ssh', '/private/etc/ssh']
