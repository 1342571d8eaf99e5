// Runs a scripted Jenkinsfile with stand-ins for the steps that the recipe uses, and prints how its last `sh` ended.
// usage: groovy jenkins.groovy JENKINSFILE WORKSPACE [LOST SHARD]...

class StepFailed extends Exception {}

def workspace = new File(args[1])
def lost = args.drop(2).collect { 'shard ' + it }
def env = new HashMap(System.getenv())
def stashes = [:]
def branch = null
def build = [failed: false, code: null, text: '', junit: null]

def existing = { String path ->
    def file = new File(workspace, path)
    if (!file.exists()) throw new StepFailed()
    file.path
}
def catchError = { Closure body ->
    try {
        body()
    } catch (StepFailed ignored) {
        build.failed = true
    }
}
def steps = [
    scm: null,
    checkout: { },
    pwd: { workspace.path },
    stage: { name, body -> body() },
    timeout: { limit, body -> body() },
    catchError: catchError,
    junit: { build.junit = existing(it) },
    archiveArtifacts: existing,
    node: { label, body ->
        if (branch in lost) throw new StepFailed()
        body()
    },
    parallel: { branches ->
        branches.each { name, body ->
            branch = name
            catchError(body)
        }
        branch = null
        if (build.failed) throw new StepFailed()
    },
    withEnv: { settings, body ->
        def outer = new HashMap(env)
        for (setting in settings) {
            def (name, value) = setting.toString().split('=', 2)
            if (name.startsWith('PATH+')) env.PATH = value + ':' + env.PATH
            else env[name] = value
        }
        try {
            body()
        } finally {
            env = outer
        }
    },
    sh: { String script ->
        def command = new ProcessBuilder('sh', '-xec', script).directory(workspace).redirectErrorStream(true)
        command.environment().putAll(env)
        def process = command.start()
        build.text = new String(process.inputStream.readAllBytes(), 'UTF-8')
        build.code = process.waitFor()
        if (build.code) throw new StepFailed()
    },
    stash: { options ->
        def pattern = new File(workspace, options.includes)
        def name = pattern.name.replace('.', '\\.').replace('*', '.*')
        def files = pattern.parentFile.listFiles().findAll { it.name ==~ name }
        stashes[options.name.toString()] = files.collectEntries { [(it): it.bytes] }
    },
    unstash: { String name ->
        if (!stashes.containsKey(name)) throw new StepFailed()
        stashes[name].each { file, content ->
            file.parentFile.mkdirs()
            file.bytes = content
        }
    },
]

catchError { new GroovyShell(new Binding(steps)).evaluate(new File(args[0])) }
println groovy.json.JsonOutput.toJson(build)
