// Each command loads its own code, so that a short one does not pay for starting Nest.
import { Command } from 'commander';
import { PRODUCT } from '../common/product.js';

export const program = new Command(PRODUCT.name)
  .description('Web search and page reading for AI clients, at one MCP URL.')
  .version(PRODUCT.version)
  .showHelpAfterError();

const toolCommand = (name: string) =>
  program
    .command(name)
    .option('--server <url>', 'the gateway to ask (default: the one on this machine, else work in-process)')
    .option('--json', 'print the structured result');

program
  // As the default for any words, it would also take a misspelt command.
  .command('serve', { isDefault: process.argv.length <= 2 })
  .description('run the gateway')
  .action(async () => (await import('./serve.command.js')).serve());

toolCommand('search <query...>')
  .description('search the web or the intranet')
  .option('--engine <name>', 'web, all, intranet, or one engine or portal')
  .option('--read <count>', 'also print the best passages of this many results')
  .option('--max-results <count>', 'how many results to print')
  .option('--page <number>', 'which page of that many')
  .option('--include-domains <list>', 'only these sites, separated by commas')
  .option('--exclude-domains <list>', 'not these sites')
  .option('--time-range <range>', 'day, week, month or year')
  .option('--language <code>', 'such as de or pt-BR')
  .action(async (words, options) => (await import('./search.command.js')).search(words, options));

program
  .command('login [url]')
  .description('sign in once, in a browser window, for everyone who uses the gateway')
  .option('--push <gateway>', 'hand the login to the running gateway at this URL, with ADMIN_TOKEN')
  .option('--file <path>', 'with --push: send this auth.json, and open no window')
  .option('--unchecked', 'replace the login even if nothing can check the new one')
  .action(async (url, options) => (await import('./login.command.js')).login(url, options));

toolCommand('read <url>')
  .description('read a page as Markdown')
  .option('--format <format>', 'markdown, full, outline, links or screenshot')
  .option('--query <words>', 'only the passages that answer this')
  .option('--section <heading>', 'only the part under this heading')
  .option('--selector <css>', 'only what matches this CSS selector')
  .option('--start <offset>', 'where to begin')
  .option('--max-chars <count>', 'how much to print (default: 1000000, or less with --query)')
  .option('--snapshot <id>', 'fail if the page differs from this snapshot')
  .option('--render <when>', 'auto, always or never')
  .option('--fresh', 'skip the cache')
  .option('--output <file>', 'where to save a screenshot or image')
  .action(async (url, options) => (await import('./read.command.js')).read(url, options));

toolCommand('doctor')
  .description('check the set-up, and say how to mend what is wrong')
  .action(async (options) => (await import('./doctor.command.js')).doctor(options));

program
  .command('stdio <url>')
  .description('bridge a client that speaks only stdio to the gateway at this URL, with the token in GATEWAY_TOKEN')
  .action(async (url) => (await import('./stdio.command.js')).stdio(url));

program
  .command('relay')
  .description('share the Chrome on this machine with gateways on others')
  .option('--host <address>', 'where to listen', '127.0.0.1')
  .option('--port <number>', 'the port in the gateways’ CDP_ENDPOINT', '9300')
  .option('--launch', 'run a browser of its own, on the profile in BROWSER_PROFILE_DIR')
  .action(async (options) => (await import('./relay.command.js')).relay(options));
