"""The modules that came with any Python from 2.7 on. The running one knows only its own."""

_NAMES = """
    __builtin__ __future__ __main__ _ast _collections _csv _ctypes _dummy_thread _functools _io
    _json _multiprocessing _operator _pickle _random _socket _struct _thread _weakref _winreg abc
    aifc annotationlib antigravity anydbm argparse array ast asynchat asyncio asyncore atexit
    audiodev audioop base64 BaseHTTPServer Bastion bdb binascii binhex bisect bsddb builtins bz2
    calendar Canvas cgi CGIHTTPServer cgitb chunk cmath cmd code codecs codeop collections colorsys
    commands compileall compiler compression concurrent ConfigParser configparser contextlib
    contextvars Cookie cookielib copy copy_reg copyreg cPickle cProfile crypt cStringIO csv ctypes
    curses dataclasses datetime dbhash dbm decimal Dialog difflib dircache dis distutils dl doctest
    DocXMLRPCServer dumbdbm dummy_thread dummy_threading email encodings ensurepip enum errno
    exceptions faulthandler fcntl filecmp FileDialog fileinput FixTk fnmatch formatter fpectl
    fpformat fractions ftplib functools future_builtins gc gdbm genericpath getopt getpass gettext
    glob graphlib grp gzip hashlib heapq hmac hotshot html htmlentitydefs htmllib HTMLParser http
    httplib idlelib ihooks imageop imaplib imghdr imp importlib imputil inspect io ipaddress
    itertools json keyword lib2to3 linecache linuxaudiodev locale logging lzma macpath macurl2path
    mailbox mailcap markupbase marshal math md5 mhlib mimetools mimetypes MimeWriter mimify mmap
    modulefinder msilib msvcrt multifile multiprocessing mutex netrc new nis nntplib nt ntpath
    nturl2path numbers opcode operator optparse os os2emxpath ossaudiodev parser pathlib pdb pickle
    pickletools pipes pkgutil platform plistlib popen2 poplib posix posixfile posixpath pprint
    profile profiling pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat Queue queue quopri
    random re readline repr reprlib resource rexec rfc822 rlcompleter robotparser runpy sched
    ScrolledText secrets select selectors sets sgmllib sha shelve shlex shutil signal SimpleDialog
    SimpleHTTPServer SimpleXMLRPCServer site smtpd smtplib sndhdr socket SocketServer socketserver
    spwd sqlite3 sre sre_compile sre_constants sre_parse ssl stat statistics statvfs string StringIO
    stringold stringprep strop struct subprocess sunau sunaudio symbol symtable sys sysconfig syslog
    tabnanny tarfile telnetlib tempfile termios test textwrap this thread threading time timeit Tix
    tkColorChooser tkCommonDialog Tkconstants Tkdnd tkFileDialog tkFont Tkinter tkinter tkMessageBox
    tkSimpleDialog toaiff token tokenize tomllib trace traceback tracemalloc ttk tty turtle
    turtledemo types typing unicodedata unittest urllib urllib2 urlparse user UserDict UserList
    UserString uu uuid venv warnings wave weakref webbrowser whichdb winreg winsound wsgiref xdrlib
    xml xmllib xmlrpc xmlrpclib zipapp zipfile zipimport zlib zoneinfo
"""
MODULES = frozenset(_NAMES.split())
