// litloop's plugin for DeepSeek Harness. It holds no rule: it forwards each event to one Python
// process (bridge.py, which describes the wire) and does what the reply says.

import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { createInterface } from 'node:readline'

export const name = 'litloop'
export const inject = ['agents', 'agentDefaultModel', 'commands', 'llm', 'skills', 'tools']

class BridgeGone extends Error {}

class Bridge {
  users = 0
  #child
  #serial = 0
  #pending = new Map()
  #streams = new Map()

  constructor(command, llm) {
    this.command = command
    this.llm = llm
  }

  // State is on disk, so a new process can answer what a dead one was asked.
  async ask(request, signal) {
    try {
      return await this.askOnce(request, signal)
    } catch (error) {
      if (error instanceof BridgeGone) return this.askOnce(request, signal)
      throw error
    }
  }

  askOnce(request, signal) {
    signal?.throwIfAborted()
    const id = ++this.#serial
    const child = (this.#child ??= this.#start())
    const cancel = () => send(child, { cancel: id })
    signal?.addEventListener('abort', cancel)
    send(child, { id, ...request })
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject })).finally(() => {
      this.#pending.delete(id)
      signal?.removeEventListener('abort', cancel)
    })
  }

  close() {
    this.#child?.stdin.end()
  }

  #start() {
    const [program, ...args] = this.command
    const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'], windowsHide: true })
    const gone = (cause) => {
      if (this.#child !== child) return
      this.#child = undefined
      for (const stream of this.#streams.values()) stream.abort()
      const error = new BridgeGone(`litloop's process ended (${cause}). Try again, or run \`litloop doctor\`.`)
      for (const { reject } of this.#pending.values()) reject(error)
    }
    child.on('error', (error) => gone(error.message))
    child.on('close', (code, signal) => gone(signal ?? `exit code ${code}`))
    child.stdin.on('error', () => {}) // 'close' reports it
    createInterface({ input: child.stdout }).on('line', (line) => {
      if (line.startsWith('{')) this.#receive(child, JSON.parse(line))
    })
    return child
  }

  #receive(child, { id, reply, error, stream, request }) {
    if (request) this.#complete(child, stream, request)
    else if (stream) this.#streams.get(stream)?.abort()
    else if (error) this.#pending.get(id)?.reject(new Error(error))
    else this.#pending.get(id)?.resolve(reply)
  }

  async #complete(child, stream, request) {
    const control = new AbortController()
    this.#streams.set(stream, control)
    try {
      for await (const chunk of this.llm.stream({ ...request, signal: control.signal })) {
        send(child, { stream, chunk })
      }
      send(child, { stream, chunk: { type: 'closed' } })
    } catch (error) {
      send(child, { stream, chunk: { type: 'closed', error: String(error?.message ?? error) } })
    } finally {
      this.#streams.delete(stream)
    }
  }
}

const send = (child, message) => child.stdin.write(`${JSON.stringify(message)}\n`)
const textOf = (content = []) => content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n')
const message = (text) => ({ id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source: { kind: name } })

let bridge // one for every preset

export async function apply(ctx, { command, preset }) {
  ctx.effect(() => {
    bridge ??= new Bridge(command, ctx.llm)
    bridge.users += 1
    return () => {
      if (--bridge.users > 0) return
      bridge.close()
      bridge = undefined
    }
  })

  const news = new WeakMap() // what has happened in a session since its last event
  const children = new Map()

  function describe(agent) {
    const { session } = agent
    const depth = session.header.delegationDepth ?? 0
    let root = agent
    while (root?.session.header.delegationDepth) root = ctx.agents.get(root.session.header.parentSession)
    const { provider, model } = session.requestHeader()?.config ?? ctx.agentDefaultModel.currentSelection()
    const conversation = root?.session.id ?? session.header.parentSession
    const cwd = ctx.get('workingDirectory')?.get(session) ?? session.header.cwd
    return { speaker: { conversation, cwd, agent: depth ? session.id : '', depth }, provider, model, preset }
  }

  async function forward(event, agent, details, { signal, once } = {}) {
    const request = { event, ...describe(agent), ...news.get(agent.session), ...details }
    news.delete(agent.session)
    const reply = await (once ? bridge.askOnce(request, signal) : bridge.ask(request, signal))
    if (reply.folder) await ctx.get('workingDirectory')?.set(agent, reply.folder)
    for (const id of reply.stop ?? []) ctx.agents.get(id)?.cancel({ kind: 'parent' })
    return reply
  }

  ctx.on('session/event', (session, { type, data }) => {
    const known = news.get(session) ?? { usage: [] }
    if (type === 'compaction/summary') news.set(session, { ...known, compacted: true })
    if (type !== 'assistant/message') return
    news.set(session, { ...known, text: textOf(data.message.content), usage: [...known.usage, data.usage ?? {}] })
  })

  ctx.on('agent/pre-step', async ({ agent, messages, signal }, next) => {
    const child = children.get(agent.id)
    const briefing = await child?.briefing
    if (child) child.briefing = undefined
    const typed = messages.filter(({ source }) => source?.kind === 'user').map(({ content }) => textOf(content))
    const details = { text: typed.join('\n'), alive: [...children.keys()] }
    const reply = await forward('step', agent, details, { signal })
    if (reply.text) {
      // Only the web profile shows a command's result by itself.
      const headless = ctx.get('headlessStartup')
      const toStdout = headless && !headless.json && !reply.failed
      ;(toStdout ? process.stdout : process.stderr).write(`${reply.text}\n`)
      return reply.failed ? { kind: 'reject' } : { kind: 'enter', messages: [] }
    }
    const decision = await next()
    if (decision.kind !== 'enter') return decision
    const added = [briefing?.prompt, reply.prompt].filter(Boolean).map(message)
    return { ...decision, messages: [...decision.messages, ...added] }
  })

  ctx.on('agent/turn-stopping', async ({ agent, signal }) => {
    const { prompt } = await forward('stopping', agent, {}, { signal })
    if (prompt) agent.steer(message(prompt))
  })

  ctx.on('subagent/start', ({ id }) => {
    const agent = ctx.agents.get(id)
    if (agent) children.set(id, { who: describe(agent), briefing: forward('subagent_started', agent) })
    return children.get(id)?.briefing
  })

  ctx.on('subagent/end', ({ id, lastAssistantMessage }) => {
    const child = children.get(id)
    children.delete(id)
    return child && bridge?.ask({ event: 'subagent_ended', ...child.who, text: textOf(lastAssistantMessage) })
  })

  const manifest = await bridge.ask({ event: 'manifest' })
  const isTheHosts = (call) => call.agent && !manifest.tools.some((tool) => tool.name === call.name)

  ctx.on('tools/pre-execute', async (call, next) => {
    if (!isTheHosts(call)) return next()
    const { text } = await forward('before_tool', call.agent, { name: call.name, arguments: call.arguments })
    return text ? { kind: 'deny', reason: text } : next()
  })

  ctx.on('tools/post-execute', async (call, result, next) => {
    if (isTheHosts(call) && !result.isError) {
      await forward('after_tool', call.agent, { name: call.name, arguments: call.arguments, result: result.value })
    }
    return next()
  })

  for (const tool of manifest.tools) {
    ctx.tools.register({
      ...tool,
      output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
      async execute(args, { agent, signal }) {
        // Once only: the call may have taken effect before its process died.
        const reply = await forward('tool', agent, { name: tool.name, arguments: args }, { signal, once: true })
        if (reply.failed) throw new Error(reply.text)
        return reply.text
      },
    })
  }

  for (const command of manifest.commands) {
    ctx.commands.register({
      ...command,
      async handler({ agent, rawInput }) {
        const reply = await forward('command', agent, { name: command.name, text: rawInput })
        if (reply.prompt) agent.followup(message(reply.prompt))
        return { kind: reply.failed ? 'error' : 'success', text: reply.text }
      },
    })
  }

  for (const skill of manifest.skills) ctx.skills.register(skill)
}
