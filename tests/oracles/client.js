// node client.js METHOD ARGUMENTS_AS_JSON: calls the official client, and prints its result last.
import client from "@actions/artifact";

const result = await client[process.argv[2]](...JSON.parse(process.argv[3]));
console.log(`\n${JSON.stringify(result)}`);
