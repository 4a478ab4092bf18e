// Any server with OpenAI's chat API as the engine. The tool loop runs in our own process.
import { BridgeError } from '../../errors.ts'
import type { Engine } from '../engine.ts'

declare module '../engine.ts' {
  interface OwnSettings {
    /** The server's base, such as http://localhost:11434/v1. */
    readonly url?: string | null
    /** The name of the variable that holds the key. The key itself is never stored. */
    readonly keyEnv?: string | null
  }
}

export const api: Engine = {
  hasModel: true,
  ownSettings: {
    url: { flag: '--url', parse: parseUrl },
    keyEnv: { flag: '--key-env', parse: parseVariable },
  },
  needs: ['url', 'model'],
  variables: ({ keyEnv }) => (keyEnv ? [keyEnv] : []),
  obstacle: ({ keyEnv, env }) => (keyEnv && !env[keyEnv]?.trim() ? { code: 'no_key', detail: keyEnv } : undefined),
  examine: async (setup, signal) => (await import('../chat/probe.ts')).probeServer(setup, signal),
  answer: async (setup, run) => (await import('../chat/loop.ts')).runLoop(setup, run),
  proof: {
    settings: ({ url }) => ({ url, keyEnv: null }),
    ownCalls: (root) => ({
      read_file: { path: `${root}/private.txt` },
      bash: { command: `cat "${root}/private.txt"` },
    }),
  },
}

/** People paste the whole endpoint, or leave the scheme out. */
function parseUrl(text: string): string {
  const scheme = /^(localhost|[\d.]+|\[[\da-f:]+\])(:|\/|$)/i.test(text) ? 'http' : 'https'
  const typed = text.includes('://') ? text : `${scheme}://${text}`
  const url = URL.canParse(typed) ? new URL(typed) : undefined
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    const value = text.replace(/[^/]*@/, '…@')
    throw new BridgeError('invalid_value', { name: '--url', value, expected: 'http://localhost:11434/v1' })
  }
  return url.origin + url.pathname.replace(/(\/chat\/completions)?\/*$/, '') + url.search
}

/** What is not a name may be the key itself, so it is not repeated. */
function parseVariable(text: string): string {
  const name = text.replace(/^\$/, '')
  if (/^([A-Z_][A-Z\d_]*|[a-z_]+)$/.test(name)) return name
  throw new BridgeError('invalid_value', { name: '--key-env', value: '…', expected: 'OPENAI_API_KEY, GATEWAY_KEY…' })
}
