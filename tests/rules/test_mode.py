import pytest

from support.migration import assert_rewrites, assert_same_numbers, assert_untouched, migrate_body

ONLY_FLAG = {"select": "train-flag"}


def test_neighbours_share_a_block_until_the_flag_changes():
    assert_rewrites(
        """
        def forward(x, train):
            h = F.dropout(x, train=train)
            h = F.relu(h)  # no mode
            h = F.dropout(h, 0.1, train)
            train = not train
            return F.dropout(h, train=train)
        """,
        """
        def forward(x, train):
            with chainer.using_config('train', train):
                h = F.dropout(x)
                h = F.relu(h)  # no mode
                h = F.dropout(h, 0.1)
            train = not train
            with chainer.using_config('train', train):
                return F.dropout(h)
        """,
        **ONLY_FLAG,
    )


@pytest.mark.parametrize(
    "statement",
    [
        "h = F.dropout(layer(x), train=train)",
        "h = F.dropout(F.dropout(x), train=train)",
        "h = F.dropout(x, train=next(train))",
        "h = lambda: F.dropout(x, train=train)",
        "h = [F.dropout(x, train=t) for t in train]",
        "h = F.dropout(x, **train)",
        "yield F.dropout(x, train=train)",
        "if x: h = F.dropout(x, train=train)",
        "h = F.dropout(x, train=train.flag) if train else x",
    ],
)
def test_a_shim_takes_the_flag_where_a_block_cannot(statement):
    body = f"def forward(x, layer, train):\n    {statement}\n"
    assert_rewrites(body, body.replace("F.dropout", "v1.dropout", 1), **ONLY_FLAG)


def test_other_flags_are_left_alone():
    assert_untouched(
        """
        def fit(x, train=True):
            return F.simplified_dropconnect(x, x, train=train)

        fit(F.dropout(randn(1)), train=False)
        """,
        **ONLY_FLAG,
    )


@pytest.mark.parametrize("target", [2, 7])
def test_the_mode_travels(target):
    assert_same_numbers(
        """
        import functools

        drop = F.dropout

        class Net(chainer.Chain):
            def __init__(self):
                super(Net, self).__init__(
                    bn=L.BatchNormalization(3), rnn=L.NStepGRU(2, 3, 3, 0.5))
                self.train = True
                self.layers = [(self.bn, 'test'), (F.dropout, 'train')]

            def flip(self, x):
                self.train = not self.train
                return x

            def __call__(self, x, **options):
                h = drop(x, train=self.train)
                h = F.dropout(self.flip(h), train=self.train)
                h = self.bn(h, **options)
                for layer, name in self.layers:
                    h = layer(h, **{name: self.train})
                run = lambda: self.rnn(None, [h], train=self.train)[1][0]
                return functools.partial(F.dropout, train=options['test'])(run())

        net = Net()
        show([net(Variable(randn(4, 3)), test=t).data for t in (False, False, True, True)])
        """,
        target=target,
    )


@pytest.mark.parametrize("use", ["w.noisy", "w[0]", "w + x", "next(made)", "next(lazy)"])
def test_no_block_covers_dropout_that_runs_without_a_call_in_sight(use):
    noise = {
        name: "F.dropout(x)" if name in use else "x" for name in ("noisy", "[", "+", "made", "lazy")
    }
    assert_same_numbers(
        f"""
        x = Variable(randn(2, 3))

        class Wrapper(object):
            @property
            def noisy(self):
                return {noise["noisy"]}

            def __getitem__(self, index):
                return {noise["["]}

            def __add__(self, other):
                return {noise["+"]}

        def make():
            yield {noise["made"]}

        w, made, lazy = Wrapper(), make(), ({noise["lazy"]} for _ in range(1))
        y = F.dropout({use}, train=False)
        show(y.data)
        """
    )


def test_plain_says_where_it_differs():
    body = "h = lambda x, t: F.dropout(x, 0.2, t)\n"
    migrated = migrate_body(body, plain=True, **ONLY_FLAG)
    assert migrated.text.startswith("# TODO(chainercompat): train-flag: ")
    assert migrated.text.endswith("h = lambda x, t: F.dropout(x, 0.2 if t else 0)\n")
    assert migrate_body(migrated.text, plain=True).manual == migrated.manual == ["train-flag"]


def test_a_flag_that_is_off_while_training_becomes_a_block():
    assert_rewrites(
        """
        def step(model, batch, train):
            x = Variable(batch, volatile=not train)
            h = Variable(randn(2, 2), volatile=x.volatile)
            loss = F.sum(model(x) + h)
            if train:
                loss.backward()
            return float(loss.data)

        step(L.Linear(2, 2), randn(2, 2), True)
        """,
        """
        def step(model, batch, train):
            with chainer.using_config('enable_backprop', train):
                x = Variable(batch)
                h = Variable(randn(2, 2))
                loss = F.sum(model(x) + h)
            if train:
                loss.backward()
            return float(loss.data)

        step(L.Linear(2, 2), randn(2, 2), True)
        """,
        select="volatile",
    )


@pytest.mark.parametrize(
    "use",
    ["return F.relu(x)", "kept.append(F.relu(x))", "kept.y = F.relu(x)", "print(kept(x).data)"],
)
def test_a_volatile_variable_that_escapes_carries_its_flag(use):
    body = f"def f(kept):\n    x = Variable(randn(1), volatile='on')\n    {use}\n"
    assert_rewrites(body, body.replace("Variable", "v1.Variable"), select="volatile")


@pytest.mark.parametrize("target", [2, 7])
def test_volatile_variables_build_no_graph_and_others_do(target):
    assert_same_numbers(
        """
        from chainer import flag

        link = L.Linear(2, 2)

        def wrap(x, volatile):
            return Variable(x, volatile)

        def infer(x):
            y = link(Variable(x, volatile=flag.ON))
            return y.creator is None

        flags = ['on', 'off', 'auto', True, flag.OFF]
        ys = [link(wrap(randn(1, 2), each)) for each in flags]
        with chainer.no_backprop_mode():
            ys += [link(wrap(randn(1, 2), each)) for each in flags] + [link(randn(1, 2))]
            with chainer.force_backprop_mode():
                ys.append(link(randn(1, 2)))
        show([y.creator is None for y in ys], infer(randn(1, 2)))
        """,
        target=target,
    )


def test_what_a_volatile_call_computes_from_parameters_alone_keeps_its_graph():
    assert_same_numbers(
        """
        class Net(chainer.Chain):
            def __call__(self, x):
                self.penalty = F.sum(self.fc.W * self.fc.W)
                return self.fc(x)

        net = Net(fc=L.Linear(2, 2))
        y = net(Variable(randn(1, 2), volatile='on')).data
        net.zerograds()
        net.penalty.backward()
        show(y, net.fc.W.grad)
        """
    )


def test_no_backprop_mode_whose_results_are_only_read_is_kept():
    assert_untouched(
        """
        with chainer.no_backprop_mode():
            y = F.relu(Variable(randn(1)))
        print(y.data)
        """,
        select="no-backprop-mode volatile",
    )


def test_sequences_of_equal_length_keep_their_dropout_masks():
    assert_same_numbers(
        """
        rnn = L.NStepLSTM(2, 2, 2, 0.5)
        xs = [Variable(randn(n, 2)) for n in np.random.randint(1, 4, 40)]
        show(rnn(None, None, xs, train=True)[0].data)
        """
    )


def test_one_block_spans_a_del():
    assert_rewrites(
        """
        def forward(x, train):
            h = F.dropout(x, train=train)
            del x
            return F.dropout(h, train=train)
        """,
        """
        def forward(x, train):
            with chainer.using_config('train', train):
                h = F.dropout(x)
                del x
                return F.dropout(h)
        """,
    )
