import { describe, expect, test } from 'vitest';
import { treeOf } from '../../../src/migrate/tree.js';
import { readPackages } from '../../../src/packages/manifests.js';
import { mcpPhpV2 } from '../../../transforms/mcp-php-v2/index.js';
import { transform } from '../../../transforms/mcp-php-v2/transform.js';
import { migrateFiles } from '../kit/fixture-runner.js';
import { expectMigration, manifest, marked, php, places } from './php.js';

// Each case holds hits, which are marked, and look-alikes, which are not.
const lasting = {
  'changed-override': php`
    namespace App;
    use Mcp\Client\{Client as Base, ClientSession};
    use Mcp\Server\Elicitation\ElicitationContext;
    class Middle extends Base {}
    class Counting extends Middle {
        #[\Override]
        public function CONNECT(string $to, array $args = [], ?array $env = null, ?float $timeout = null): ClientSession {} // <- changed-override
        public function close(): void {}
    }
    trait Lists { public function listTools(): \Mcp\Types\ListToolsResult {} } // <- changed-override
    class Session extends ClientSession {
        use Lists;
        public function listPrompts(?string $cursor = null): \Mcp\Types\ListPromptsResult {}
        public function listResources(...$arguments): \Mcp\Types\ListResourcesResult {}
        public function cancelTask(string $id): \Mcp\Types\TaskGetResult {} // <- changed-override
    }
    $asker = new class($session) extends ElicitationContext {
        public function form(string $m, array $s, ?Meta $meta = null, ?TaskRequestParams $task = null): ?Result {} // <- changed-override
    };
    class Database extends Client { public function connect(string $dsn) {} }`,
  'oauth-issuer': php`
    namespace App;
    use Mcp\Client\Auth\Registration as Sdk;
    new Sdk\ClientCredentials('id', $secret); // <- oauth-issuer
    new Sdk\ClientCredentials('id', $secret, issuer: null); // <- oauth-issuer
    class Ours extends Sdk\ClientCredentials {
        public function __construct() { parent::__construct('id'); } // <- oauth-issuer
    }
    new Ours();
    new Sdk\ClientCredentials('id', $secret, issuer: 'https://auth.example');
    new ClientCredentials('id', $secret);`,
  'oauth-callback-iss': php`
    use Mcp\Client\Auth\Callback\{AuthorizationCallbackInterface, AuthorizationCallbackResult};
    class Pasted implements AuthorizationCallbackInterface {
        public function authorize(string $url, string $state): string { return readline(); } // <- oauth-callback-iss
    }
    class Redirecting implements AuthorizationCallbackInterface {
        public function authorize(string $url, string $state): string { throw new Redirect($url); }
    }
    class Complete implements AuthorizationCallbackInterface {
        public function authorize(string $url, string $state): AuthorizationCallbackResult { return $this->result; }
    }
    class Gate { public function authorize(): string { return 'yes'; } }
    $oauth = new Mcp\Client\Auth\OAuthClient($config);
    $oauth->exchangeCodeForTokens($request, $code); // <- oauth-callback-iss
    $oauth->exchangeCodeForTokens($request, $code, $iss);
    $google->exchangeCodeForTokens($request, $code);`,
  'tasks-removed': php`
    use Mcp\Server\{McpServer, McpServerException};
    use Mcp\Types;
    class Jobs {
        /** @var array<string, \Mcp\Client\ClientSession> */
        private array $sessions = [];
        function run(McpServer $server, Types\ServerCapabilities $offered, $todo) {
            foreach ($this->sessions as $name => $session) $session->listTasks(); // <- tasks-removed
            $this->sessions['a']->getTaskResult('1'); // <- tasks-removed
            $server->getTaskManager()->setResult('1', []); // <- tasks-removed
            McpServerException::taskNotCancellable('1', 'done'); // <- tasks-removed
            new Types\ClientCapabilities(tasks: null); // <- tasks-removed
            $offered->tasks; // <- tasks-removed
            $todo instanceof Types\TaskListResult; // <- tasks-removed
            $todo->listTasks()->tasks;
            new TaskCapability();
            new Types\ClientCapabilities(null, null, null, null, null);
        }
    }`,
  'task-result-shape': php`
    function poll(Mcp\Client\ClientSession $session, Mcp\Server\TaskManager $tasks, $queue) {
        $task = $session->getTask('1');
        $task->status; // <- task-result-shape
        $session->cancelTask('1')?->status; // <- task-result-shape
        $made = $tasks->createTask(ttl: 5); // <- task-result-shape
        $made->pollInterval; // <- task-result-shape
        new Mcp\Types\Task('1', 'working', ttl: 5); // <- task-result-shape
        new Mcp\Types\TaskGetResult('1', 'working'); // <- task-result-shape
        $made->status;
        $task->task->status;
        $tasks->createTask(5);
        $queue->getTask('1')->status;
    }`,
  'removed-class': php`
    use Mcp\Server\Transport\SseServerTransport;
    use Mcp\Shared\MemoryTransport;
    new SseServerTransport('/messages'); // <- removed-class
    new SseTransport();`,
  'removed-method': php`
    function watch(Mcp\Client\Client $client, $redis) {
        $session = $client->connect('php');
        $session->sendPing(); // <- removed-method
        $session->subscribeResource('a://b'); // <- removed-method
        $client->connect('php', protocolMode: 'legacy')->sendPing();
        $redis->sendPing();
    }`,
};

const whileMoving = {
  'tasks-opt-in': php`
    $server = new Mcp\Server\McpServer('a');
    $server = $server->httpOptions([])->enableTasks(); // <- tasks-opt-in
    $server->enableTasks(); // <- tasks-opt-in
    $planner->enableTasks();`,
  'prompt-elicitation': php`
    use Mcp\Server\Elicitation\ElicitationContext;
    $server = new Mcp\Server\McpServer('a');
    $server->prompt('a', '', fn (?ElicitationContext $user = null) => ''); // <- prompt-elicitation
    $server->tool('a', '', fn (ElicitationContext $user) => '');
    $server->prompt('a', '', fn (App\ElicitationContext $user) => '');`,
  'output-schema-string': php`
    $server = new Mcp\Server\McpServer('a');
    function rows(): array {}
    $server->tool('a', '', fn (): string => '', null, null, $schema); // <- output-schema-string
    $server->tool('a', '', fn () => json_encode([]), outputSchema: $schema); // <- output-schema-string
    $server->tool('a', '', fn (): array => load(), outputSchema: $schema);
    $server->tool('a', '', function () { return $empty ? [] : rows(); }, outputSchema: $schema);
    $server->tool('a', '', fn (): string => '', null, null, null, $inputSchema);`,
  'header-annotation': php`
    $schema = ['region' => ['x-mcp-header' => 'Region']]; // <- header-annotation
    // x-mcp-header
    $other = 'x-mcp-header-name';`,
  'discover-probe': php`
    $pdo->connect('dsn');
    $client = new Mcp\Client\Client();
    $client->connect('php'); // <- discover-probe
    $client->connect('node');`,
  'read-timeout': php`
    $client = new Mcp\Client\Client();
    $client->connect('php', [], null, 5.0); // <- read-timeout
    $client->connect('php', readTimeout: $limit); // <- read-timeout
    $client->connect('php', [], null, null);
    $socket->connect('host', [], null, 5.0);`,
  'deprecated-feature': php`
    function run(Mcp\Client\Client $client, Mcp\Server\Server $server, $chat) {
        $chat->sendLogMessage('a');
        $client->onListRoots($roots); // <- deprecated-feature
        $client->onListRoots($others);
        $server->getSession()->sendLogMessage($level, 'a'); // <- deprecated-feature
        $server->getSession()->sendSamplingRequest([], 5, includeContext: 'thisServer'); // <- deprecated-feature, deprecated-feature
        new Mcp\Client\Auth\Registration\DynamicClientRegistration(); // <- deprecated-feature
    }`,
};

test.each(Object.entries({ ...lasting, ...whileMoving }))('%s', (_, source) => expectMigration(source));

test('call-tool-union is said once, and only to a project with an analyser', async () => {
  const source = php`
    function ask(Mcp\Client\ClientSession $session) {
        $session->callTool('a'); // <- call-tool-union
        $session->callTool('b');
    }`;
  await expectMigration({ 'app.php': source, 'phpstan.neon.dist': '' });
  await expectMigration(source.replace(/ \/\/ <-.*/, ''));
});

test('an override is told which parameters to add', async () => {
  const { findings } = await migrateFiles(
    mcpPhpV2,
    new Map([
      ['composer.json', manifest()],
      ['app.php', lasting['changed-override']],
    ]),
  );
  expect(findings[0]?.message).toContain(
    "Add `string $protocolMode = 'auto', ?float $probeTimeout = null` to its parameters.",
  );
});

describe('files', () => {
  const broken = php`
    use Mcp\Client\Client;
    $a = ; // <- unreadable-file`;
  const elicits = php`
    function ask(Mcp\Server\Elicitation\ElicitationContext $user) { $user->form('a', [], task: null); }`;

  test('that do not parse get a blocker if they name the SDK', () =>
    expectMigration({ 'broken.php': broken, 'other.php': '<?php use App\\Mcp\\Thing; $a = ;\n' }));

  test('may use keywords as the names of arguments', () =>
    expectMigration(php`
      new Mcp\Types\TaskCapability(list: true, print: 1, default: $a ? f(null) : 2); // <- tasks-removed`));

  test('may end in a comment, with no line break', () =>
    expectMigration('<?php\nuse Mcp\\Client\\Client;\n// Anything else?'));

  test('may be templates with HTML, or hold several namespaces', () =>
    expectMigration({
      'page.phtml': '<p>é <?= new Mcp\\Shared\\MemoryTransport() // <- removed-class\n ?></p>\n',
      'two.php': php`
        namespace A { use Mcp\Shared\MemoryTransport; new MemoryTransport(); } // <- removed-class
        namespace B { use function Mcp\Shared\MemoryTransport; new MemoryTransport(); }`,
    }));

  test('follow the nearest package that requires the SDK', () =>
    expectMigration(
      {
        'module/composer.json': '{}',
        'module/a.php': elicits,
        'moved/composer.json': manifest('^2.0'),
        'moved/a.php': elicits,
      },
      { 'module/a.php': elicits.replace(', task: null', '') },
    ));

  test('that are locked are named and not rewritten', async () => {
    const tree = {
      ...treeOf(
        new Map([
          ['composer.json', manifest()],
          ['a.php', elicits],
        ]),
      ),
      locked: () => 'generated',
    };
    const { files, findings } = await transform.migrate({
      tree,
      packages: readPackages(tree, 'composer'),
      settings: { a2aLegacyCompat: true },
    });
    expect(files.size).toBe(0);
    expect(findings).toMatchObject([
      {
        severity: 'blocker',
        line: 2,
        message:
          'This needs the change that `sdkshift explain mcp-php-v2/elicitation-task` shows, but the file is generated, so it was left alone. Make the change by hand, or in what the file is made from.',
      },
    ]);
  });

  test('under a branch constraint are not rewritten, and their lasting hazards are named', async () => {
    const input = new Map([
      ['composer.json', manifest('dev-main')],
      ['a.php', elicits],
      ['b.php', lasting['changed-override']],
    ]);
    const { files, findings } = await migrateFiles(mcpPhpV2, input);
    expect(files).toEqual(input);
    expect(places(findings)).toEqual(marked({ 'b.php': lasting['changed-override'] }));
  });
});

test('a review reports the lasting hazards, and only in a package that has moved', async () => {
  const review = async (range: string, source: string) => {
    const tree = treeOf(
      new Map([
        ['composer.json', manifest(range)],
        ['app.php', source],
      ]),
    );
    return places(
      (await transform.review?.({
        tree,
        packages: readPackages(tree, 'composer'),
        settings: { a2aLegacyCompat: true },
      })) ?? [],
    );
  };
  for (const source of Object.values(lasting)) {
    expect(await review('^2.0', source)).toEqual(marked({ 'app.php': source }));
    expect(await review('^1.7', source)).toEqual([]);
  }
  for (const source of Object.values(whileMoving)) expect(await review('^2.0', source)).toEqual([]);
});

test('very long expressions do not overflow the stack', () =>
  expectMigration(
    `<?php\n$s = new Mcp\\Server\\McpServer('a');\n$s${"->tool('a', '', fn () => 1)".repeat(1000)}\n->enableTasks(); // <- tasks-opt-in\n$text = 'a'${" . 'b'".repeat(10_000)};\n`,
  ));
