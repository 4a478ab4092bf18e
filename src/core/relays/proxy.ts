import type { Agent } from 'node:http'
import ipaddr from 'ipaddr.js'
import { hostOf } from './guard.ts'

/** The proxy that the environment names for a relay. This machine and its network are always dialled directly. */
export function proxyFor(url: URL, env: NodeJS.ProcessEnv): string | undefined {
  const variable = (name: string): string => (env[name.toLowerCase()] || env[name] || '').trim()
  const proxy = variable('HTTPS_PROXY') || variable('ALL_PROXY')
  const host = hostOf(url)
  const port = url.port || (url.protocol === 'wss:' ? '443' : '80')
  const local = ipaddr.isValid(host) ? ipaddr.process(host).range() !== 'unicast' : /^localhost$|\.local$/.test(host)
  const exempt = variable('NO_PROXY')
    .toLowerCase()
    .split(/[\s,]+/)
    .map((entry) => entry.replace(/^\*?\./, ''))
    .some((entry) => entry === '*' || [host, `${host}:${port}`].some((name) => `.${name}`.endsWith(`.${entry}`)))
  if (!proxy || local || exempt) return undefined
  return proxy.includes('://') ? proxy : `http://${proxy}`
}

/** Loaded on demand: most people have no proxy. */
export async function proxyAgent(proxy: string, socketOptions: object): Promise<Agent> {
  if (/^https?:/i.test(proxy)) return new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, socketOptions)
  return new (await import('socks-proxy-agent')).SocksProxyAgent(proxy, { socketOptions })
}
