import { describe, test } from 'vitest';
import { expectMigration, php } from './php.js';

describe('http-error-catch', () => {
  const widened = (source: string) =>
    source.replaceAll(/RuntimeException(?= \$widen)/g, 'RuntimeException | \\Mcp\\Shared\\McpError');

  test('widens where the URL is provably HTTP', () => {
    const input = php`
      namespace Shop;
      use Mcp\Client\{Client as Sdk, ClientSession};
      use RuntimeException;
      final class Stock {
          private const BASE = 'HTTPS://stock.example';
          private ?ClientSession $session = null;
          public function open(string $path): void { $this->session ??= (new SDK())->Connect(self::BASE . $path); }
          public function count(): void {
              try { $this->session?->callTool('count'); } catch (RuntimeException $widen) { log($widen); }
              try { $this->tools(); } catch (\LogicException | \RuntimeException $widen) {}
          }
          private function tools(): array { return $this->session->listTools()->tools; }
      }
      function ask(Sdk $client, string $host) {
          $session = $client->connect(args: [], commandOrUrl: "http://$host/mcp");
          return function () use ($session) {
              try { $session->readResource('a'); } catch (RuntimeException $widen) {}
          };
      }`;
    return expectMigration(input, widened(input));
  });

  test('uses the import and the spacing that the file has', () => {
    const input = php`
      use Mcp\Shared\McpError as Refusal;
      $session = (new Mcp\Client\Client())->connect('http://localhost');
      try { $session->listTools(); } catch (TypeError|RuntimeException) {}`;
    return expectMigration(input, input.replace('|RuntimeException', '|RuntimeException|Refusal'));
  });

  test('leaves to a person what it cannot prove', () =>
    expectMigration(php`
      use Mcp\Client\Client;
      use Mcp\Client\ClientSession;
      function unknown(ClientSession $session) {
          try { $session->callTool('a'); }
          catch (RuntimeException $e) {} // <- http-error-catch
      }
      function either(Client $client, bool $local) {
          $session = $client->connect($local ? 'php' : 'https://a.example');
          try { $session->callTool('a'); }
          catch (RuntimeException $e) {} // <- http-error-catch
      }
      function overwritten(Client $client, array $targets) {
          $url = 'https://a.example';
          foreach ($targets as $url) {}
          try { $client->connect($url)->callTool('a'); }
          catch (RuntimeException $e) {} // <- http-error-catch
      }
      function note(RuntimeException $fault) {}
      $session = (new Client())->connect('https://a.example');
      try { $session->callTool('a'); }
      catch (RuntimeException $e) {} // <- http-error-catch
      catch (Throwable $e) {}
      try { $session->callTool('a'); }
      catch (RuntimeException $e) { note($e); } // <- http-error-catch
      try { $session->callTool('a'); throw new Mcp\Shared\McpError($data); }
      catch (RuntimeException $e) {} // <- http-error-catch
      try { $session->callTool('a'); }
      catch (RuntimeException $e) {
          if (str_starts_with($e->getMessage(), 'Critical MCP error')) {} // <- http-error-catch
      }
      class Open {
          public $url = 'https://a.example';
          function run() {
              try { (new Client())->connect($this->url)->listTools(); }
              catch (RuntimeException $e) {} // <- http-error-catch
          }
      }`));

  test('says nothing where nothing changes', () =>
    expectMigration(php`
      namespace Shop;
      use Mcp\Client\Client;
      use Mcp\Shared\McpError;
      $client = new Client();
      $local = $client->connect(PHP_BINARY, ['server.php']);
      try { $local->callTool('a'); } catch (\RuntimeException $e) {}
      try { $remote = $client->connect('https://a.example'); } catch (\RuntimeException $e) {}
      try { $remote->callTool('a'); } catch (RuntimeException $ownClass) {}
      try { $remote->callTool('a'); } catch (\Exception $e) {}
      try { $remote->callTool('a'); } catch (\RuntimeException $e) {} catch (McpError $e) {}
      try { try { $remote->callTool('a'); } catch (\Throwable $e) {} } catch (\RuntimeException $e) {}
      try { $later = fn () => $remote->callTool('a'); } catch (\RuntimeException $e) {}
      try { $toolbox->callTool('a'); } catch (\RuntimeException $e) {}
      function elsewhere() { try { $remote->callTool('a'); } catch (\RuntimeException $e) {} }`));

  test('follows a session into files that never name the SDK', () => {
    const gateway = php`
      namespace Shop;
      final class Gateway {
          public static function open() { return (new \Mcp\Client\Client())->connect('https://a.example'); }
      }`;
    const caller = php`
      try { Shop\Gateway::open()->listTools(); } catch (RuntimeException $widen) {}`;
    return expectMigration({ 'Gateway.php': gateway, 'bin/list': caller }, { 'bin/list': widened(caller) });
  });
});

describe('tool-mcp-error', () => {
  test('rewrites a throw in the callback, and drops the imports that it used', () =>
    expectMigration(
      php`
      namespace Shop;
      use Mcp\Server\McpServer;
      use Mcp\Shared\ErrorData;
      use Mcp\Shared\{McpError, Version};
      $find = fn (string $id) => throw new McpError(new ErrorData(1, "No $id – sorry", null), $cause);
      (new McpServer('shop'))
          ->tool('find', 'Finds', $find)
          ->tool(name: 'pay', description: 'Pays', callback: function () {
              // The model tries another card.
              throw new McpError(new ErrorData(
                  code: -32602,
                  message: 'Declined',
              ));
          })
          ->enableTasks(); // <- tasks-opt-in`,
      php`
      namespace Shop;
      use Mcp\Server\McpServer;
      use Mcp\Shared\{Version};
      $find = fn (string $id) => throw new \RuntimeException("No $id – sorry", 1, $cause);
      (new McpServer('shop'))
          ->tool('find', 'Finds', $find)
          ->tool(name: 'pay', description: 'Pays', callback: function () {
              // The model tries another card.
              throw new \RuntimeException(
                  'Declined',
                  -32602,
              );
          })
          ->enableTasks(); // <- tasks-opt-in`,
    ));

  test('leaves to a person what it cannot prove', () =>
    expectMigration(php`
      use Mcp\Client\ClientSession;
      use Mcp\Server\McpServer;
      use Mcp\Shared\{ErrorData, McpError};
      class Refused extends McpError {}
      function check() { throw new McpError(new ErrorData(1, 'a')); } // <- tool-mcp-error
      function named() { throw new McpError(new ErrorData(1, 'a')); } // <- tool-mcp-error
      class Tools {
          function __construct(private McpServer $server, private ClientSession $peer) {}
          function one() { throw new McpError(new ErrorData(1, 'a')); } // <- tool-mcp-error
          function two() { throw new McpError(new ErrorData(1, 'a')); } // <- tool-mcp-error
          function __invoke() { throw new McpError(new ErrorData(1, 'a')); } // <- tool-mcp-error
          function register() {
              $shared = fn () => throw new McpError(new ErrorData(1, 'a')); // <- tool-mcp-error
              $this->server->tool('a', '', $shared)->prompt('a', '', $shared);
              $this->server->tool('b', '', [$this, 'one'])->tool('c', '', $this->two(...))->tool('d', '', 'named')->tool('e', '', $this);
              $this->server->tool('f', '', function () {
                  check();
                  $this->peer->callTool('a'); // <- tool-mcp-error
                  try { throw new McpError(new ErrorData(1, 'a')); } catch (McpError $e) {} // <- tool-mcp-error
                  throw new McpError(new ErrorData(1, 'a', ['hint' => 1])); // <- tool-mcp-error
                  throw new McpError(new ErrorData(/* why */ 1, 'a')); // <- tool-mcp-error
                  throw new Refused(new ErrorData(1, 'a')); // <- tool-mcp-error
              });
          }
      }`));

  test('says nothing of errors that were protocol errors already, or never leave the tool', () =>
    expectMigration(php`
      use Mcp\Server\{McpServer, McpServerException, Server};
      use Mcp\Shared\{ErrorData, McpError};
      function risky() { throw new McpError(new ErrorData(1, 'a')); }
      function register(McpServer $server, Server $low, Mcp\Client\ClientSession $peer, $other) {
          $server->resource('a://b', 'b', fn () => throw new McpError(new ErrorData(1, 'a')));
          $server->prompt('a', '', fn () => throw new McpError(new ErrorData(1, 'a')));
          $low->registerHandler('tools/call', fn () => throw new McpError(new ErrorData(1, 'a')));
          $other->tool('a', '', fn () => throw new McpError(new ErrorData(1, 'a')));
          $server->tool('a', '', function () use ($peer) {
              try { risky(); $peer->callTool('a'); } catch (Exception $e) {}
              throw McpServerException::unknownTool('a');
              throw new App\McpError(new ErrorData(1, 'a'));
          });
      }`));
});

describe('elicitation-task', () => {
  test('removes the argument, by name or by position', () =>
    expectMigration(
      php`
      use Mcp\Server\Elicitation\ElicitationContext;
      use Mcp\Types\TaskRequestParams;
      function ask(ElicitationContext $user, $task) {
          $user->form('a', [], null, new TaskRequestParams(ttl: 5));
          $user->url('a', 'https://a.example', null, null, $task);
          $user->requiresForm(task: null, message: 'a', requestedSchema: []);
          $user->form(
              'a',
              [], // no fields
              task: $task,
          );
          $user->url('a', 'https://a.example', null, $meta);
          $paper->form('a', [], task: $task);
      }`,
      php`
      use Mcp\Server\Elicitation\ElicitationContext;
      function ask(ElicitationContext $user, $task) {
          $user->form('a', [], null);
          $user->url('a', 'https://a.example', null, null);
          $user->requiresForm(message: 'a', requestedSchema: []);
          $user->form(
              'a',
              [], // no fields
          );
          $user->url('a', 'https://a.example', null, $meta);
          $paper->form('a', [], task: $task);
      }`,
    ));

  test('leaves spread arguments and side effects to a person', () =>
    expectMigration(php`
      function ask(Mcp\Server\Elicitation\ElicitationContext $user, array $rest) {
          $user->form('a', ...$rest); // <- elicitation-task
          $user->form('a', [], task: startTask()); // <- elicitation-task
      }`));
});
