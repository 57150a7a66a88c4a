import { testContract } from './contract.js';

testContract('memory');
